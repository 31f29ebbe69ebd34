// What esp.c and sim.c each provide. Each function returns 0 or a negative errno.
#pragma once

#include <stdbool.h>

#include "core/frame.h"
#include "core/panels.h"

// Starts the panel on a black frame buffer, which lasts until the next reset. Call it once.
int display_open(const panel_t *panel, frame_row_t **frame);

// Blanks the panel, or has it show the frame buffer again.
int display_turn(bool is_on);
