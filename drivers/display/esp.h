// What esp.c provides to drivers/flush.
#pragma once

#include "core/frame.h"

// Makes the panel show this area of the picture. If the panel did not start, it does nothing.
void display_present(const uint16_t *picture, frame_area_t area, int turns);
