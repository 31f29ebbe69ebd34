// Shows a packed font to LVGL. The simulator's display process runs this too.
#pragma once

#include "core/font.h"
#include "lvgl.h"

// Fills in a zeroed `font`. `packed` must outlive it.
// With NULL it is the font pack, whichever is in use, and must be the last fallback.
void lvgl_font_init(lv_font_t *font, const font_t *packed);

// A character that LVGL has since sought in vain, or 0.
uint32_t lvgl_font_take_missing(void);
