// What esp.c provides to drivers/flush.
#pragma once

#include "core/frame.h"

// Makes the panel show this area of the canvas. If the panel did not start, it does nothing.
void display_present(frame_row_t *canvas, frame_area_t area);
