// The little of LVGL's ABI that drivers/font needs, since its binding for CPython has no headers.
// tests/drivers/test_font.py fails if the two come apart.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct lv_font lv_font_t;

typedef struct {
    struct {
        uint16_t unused[4], stride, reserved;
    } header;
    uint32_t data_size;
    uint8_t *data;
} lv_draw_buf_t;

typedef struct {
    const lv_font_t *resolved_font;
    uint16_t adv_w, box_w, box_h;
    int16_t ofs_x, ofs_y;
    uint16_t stride;
    enum { LV_FONT_GLYPH_FORMAT_A8 = 8 } format;
    uint8_t flags;
    int32_t outline_stroke_width;
    struct {
        const void *src;
    } gid;
} lv_font_glyph_dsc_t;

struct lv_font {
    bool (*get_glyph_dsc)(const lv_font_t *, lv_font_glyph_dsc_t *, uint32_t, uint32_t);
    const void *(*get_glyph_bitmap)(lv_font_glyph_dsc_t *, lv_draw_buf_t *);
    void *release_glyph;
    int32_t line_height, base_line;
    uint8_t flags;
    int8_t underline_position, underline_thickness;
    const void *dsc;
};
