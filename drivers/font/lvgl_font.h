// Shows a packed font to LVGL. The simulator's display process runs this too.
#pragma once

#include "core/font.h"
#include "lvgl.h"

// Fills in a zeroed `font`. `packed` must outlive it.
void lvgl_font_init(lv_font_t *font, const font_t *packed);
