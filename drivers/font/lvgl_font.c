#include "lvgl_font.h"

static bool describe(const lv_font_t *font, lv_font_glyph_dsc_t *out, uint32_t code, uint32_t next) {
    const font_t *packed = font->dsc;
    bool is_tab = code == '\t'; // Two spaces, as in LVGL's own fonts.
    const font_glyph_t *glyph = font_find(packed, is_tab ? ' ' : code);
    if (!glyph) {
        return false;
    }
    out->adv_w = (font_advance(packed, glyph, next) + (is_tab ? glyph->advance : 0) + 8) >> 4;
    out->box_w = glyph->width;
    out->box_h = glyph->height;
    out->ofs_x = glyph->left;
    out->ofs_y = glyph->bottom;
    out->format = LV_FONT_GLYPH_FORMAT_A8;
    out->gid.src = glyph;
    return true;
}

static const void *draw(lv_font_glyph_dsc_t *described, lv_draw_buf_t *buffer) {
    font_draw(described->resolved_font->dsc, described->gid.src, buffer->data, buffer->header.stride);
    return buffer;
}

void lvgl_font_init(lv_font_t *font, const font_t *packed) {
    font->get_glyph_dsc = describe;
    font->get_glyph_bitmap = draw;
    font->line_height = packed->line_height;
    font->base_line = packed->base_line;
    font->underline_position = packed->underline_position;
    font->underline_thickness = packed->underline_thickness;
    font->dsc = packed;
}
