// lvgl_micropython's settings, less what the firmware never uses. Whatever is on gets a Python
// binding, so the linker could drop none of it. tests/boards/test_lvgl_glue.py holds the two together.
#pragma once

#include_next "lv_conf.h"

// Widgets.
#undef LV_USE_ANIMIMG
#define LV_USE_ANIMIMG 0
#undef LV_USE_ARCLABEL
#define LV_USE_ARCLABEL 0
#undef LV_USE_BUTTONMATRIX
#define LV_USE_BUTTONMATRIX 0
#undef LV_USE_CALENDAR
#define LV_USE_CALENDAR 0
#undef LV_USE_CHECKBOX
#define LV_USE_CHECKBOX 0
#undef LV_USE_DROPDOWN
#define LV_USE_DROPDOWN 0
#undef LV_USE_IMAGEBUTTON
#define LV_USE_IMAGEBUTTON 0
#undef LV_USE_KEYBOARD
#define LV_USE_KEYBOARD 0
#undef LV_USE_LED
#define LV_USE_LED 0
#undef LV_USE_LINE
#define LV_USE_LINE 0
#undef LV_USE_LIST
#define LV_USE_LIST 0
#undef LV_USE_MENU
#define LV_USE_MENU 0
#undef LV_USE_MSGBOX
#define LV_USE_MSGBOX 0
#undef LV_USE_SCALE
#define LV_USE_SCALE 0
#undef LV_USE_SPINBOX
#define LV_USE_SPINBOX 0
#undef LV_USE_TABLE
#define LV_USE_TABLE 0
#undef LV_USE_TABVIEW
#define LV_USE_TABVIEW 0
#undef LV_USE_TILEVIEW
#define LV_USE_TILEVIEW 0
#undef LV_USE_WIN
#define LV_USE_WIN 0

// Layout and helpers. ui/theme.py has the only theme, and ui/keyboard.py types pinyin.
#undef LV_USE_GRID
#define LV_USE_GRID 0
#undef LV_USE_GRIDNAV
#define LV_USE_GRIDNAV 0
#undef LV_USE_IME_PINYIN
#define LV_USE_IME_PINYIN 0
#undef LV_USE_IMGFONT
#define LV_USE_IMGFONT 0
#undef LV_USE_THEME_DEFAULT
#define LV_USE_THEME_DEFAULT 0
#undef LV_USE_THEME_SIMPLE
#define LV_USE_THEME_SIMPLE 0

// Pictures come as RGB565, from the P4's own JPEG decoder.
#undef LV_USE_BARCODE
#define LV_USE_BARCODE 0
#undef LV_USE_BMP
#define LV_USE_BMP 0
#undef LV_USE_GIF
#define LV_USE_GIF 0
#undef LV_USE_LODEPNG
#define LV_USE_LODEPNG 0
#undef LV_USE_TJPGD
#define LV_USE_TJPGD 0
#undef LV_DRAW_SW_SUPPORT_AL88
#define LV_DRAW_SW_SUPPORT_AL88 0
#undef LV_DRAW_SW_SUPPORT_ARGB8888_PREMULTIPLIED
#define LV_DRAW_SW_SUPPORT_ARGB8888_PREMULTIPLIED 0
#undef LV_DRAW_SW_SUPPORT_RGB565_SWAPPED
#define LV_DRAW_SW_SUPPORT_RGB565_SWAPPED 0
#undef LV_DRAW_SW_SUPPORT_L8
#define LV_DRAW_SW_SUPPORT_L8 0

// One font must stay, as LVGL's default.
#undef LV_FONT_MONTSERRAT_12
#define LV_FONT_MONTSERRAT_12 0
#undef LV_FONT_MONTSERRAT_16
#define LV_FONT_MONTSERRAT_16 0
