#include "lvgl_font.h"

#include "core/pack.h"

#define FIRST_DOUBTFUL 0x180 // Before it, only control codes are lacking.
#define FIRST_PRIVATE 0xF0000 // ui/glyphs.py measures the box with one of these.

static uint32_t missing;

// LVGL gives no room to joiners, marks of direction and the like.
static bool shows_as_box(uint32_t code) {
    bool is_mark = (code >= 0x200B && code <= 0x200F) || (code >= 0x2028 && code <= 0x202F)
        || (code >= 0x205F && code <= 0x2063) || code == 0xFEFF;
    return code >= FIRST_DOUBTFUL && code < FIRST_PRIVATE && !is_mark;
}

static const font_t *packed_of(const lv_font_t *font) {
    return font->dsc ? font->dsc : pack_font();
}

static bool describe(const lv_font_t *font, lv_font_glyph_dsc_t *out, uint32_t code, uint32_t next) {
    const font_t *packed = packed_of(font);
    bool is_tab = code == '\t'; // Two spaces, as in LVGL's own fonts.
    const font_glyph_t *glyph = packed ? font_find(packed, is_tab ? ' ' : code) : NULL;
    if (!glyph) {
        if (!font->dsc && shows_as_box(code)) {
            missing = code;
        }
        return false;
    }
    const font_shape_t *shape = font_shape(packed, glyph);
    out->adv_w = (font_advance(packed, glyph, next) + (is_tab ? shape->advance : 0) + 8) >> 4;
    out->box_w = shape->width;
    out->box_h = shape->height;
    out->ofs_x = shape->left;
    out->ofs_y = shape->bottom;
    out->format = LV_FONT_GLYPH_FORMAT_A8;
    out->gid.src = glyph;
    return true;
}

static const void *draw(lv_font_glyph_dsc_t *described, lv_draw_buf_t *buffer) {
    font_draw(packed_of(described->resolved_font), described->gid.src, buffer->data, buffer->header.stride);
    return buffer;
}

void lvgl_font_init(lv_font_t *font, const font_t *packed) {
    font->get_glyph_dsc = describe;
    font->get_glyph_bitmap = draw;
    if (!packed) {
        return;
    }
    font->line_height = packed->line_height;
    font->base_line = packed->base_line;
    font->underline_position = packed->underline_position;
    font->underline_thickness = packed->underline_thickness;
    font->dsc = packed;
}

uint32_t lvgl_font_take_missing(void) {
    uint32_t code = missing;
    missing = 0;
    return code;
}
