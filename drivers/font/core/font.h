// A bitmap font, read where it lies. host/tabclaw/generate/font_packing.py writes the format.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Frozen bytes may lie at any address, so nothing here is aligned.
typedef struct __attribute__((packed)) {
    uint32_t code : 17;
    uint32_t shape : 10; // An index, as thousands of Chinese characters have a few hundred.
    uint32_t pixels_at : 21; // Offsets count from the font's start. The next glyph's is their end.
} font_glyph_t;

typedef struct __attribute__((packed)) {
    uint16_t advance : 14; // In sixteenths of a pixel.
    uint16_t is_coded : 1;
    uint16_t has_base : 1; // A font_base_t comes first, and only the rows above or below it are coded.
    uint8_t width, height;
    int8_t left, bottom;
} font_shape_t;

// Another glyph that is part of this one, as e is of é.
typedef struct __attribute__((packed)) {
    uint16_t index;
    uint8_t x, y;
} font_base_t;

typedef struct __attribute__((packed)) {
    uint16_t glyph_count;
    int16_t line_height, base_line;
    int8_t underline_position, underline_thickness;
    uint8_t pixel_bits; // 2 or 4
    uint8_t kerning_columns; // 0 if it has no kerning.
    uint16_t kerning_scale;
    uint32_t kerning_at; // A row and a column for each glyph, then the table that they index.
    uint32_t odds_at; // For each of 256 contexts, two bytes that say how far on from here its odds are.
    font_glyph_t glyphs[]; // In the order of their codes, one more to end the last, then the shapes.
} font_t;

static inline const font_shape_t *font_shape(const font_t *font, const font_glyph_t *glyph) {
    return (const font_shape_t *)&font->glyphs[font->glyph_count + 1] + glyph->shape;
}

// NULL if the font lacks it.
const font_glyph_t *font_find(const font_t *font, uint32_t code);

// In sixteenths of a pixel, when the character `next` follows.
int font_advance(const font_t *font, const font_glyph_t *glyph, uint32_t next);

// Writes a byte of opacity for each pixel, in rows that start `stride` bytes apart.
void font_draw(const font_t *font, const font_glyph_t *glyph, uint8_t *out, size_t stride);
