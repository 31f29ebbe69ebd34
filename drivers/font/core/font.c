// A glyph is rows of nibbles, each of one or two pixels. They are stored plain, or coded with rANS
// (Duda, arXiv:1311.2540) by the odds of each nibble, given those above it and to its left.
#include "font.h"

#include <string.h>

#define SLOT_BITS 8
#define LOWEST_STATE (1u << 16)
#define STATE_BYTES 3

// One for each nibble that occurs in a context, the likeliest first. They share out all the slots.
typedef struct {
    uint8_t nibble, last_slot;
} odds_t;

typedef struct __attribute__((packed)) {
    uint16_t odds_at;
} context_t;

static const uint8_t *at(const font_t *font, uint32_t offset) {
    return (const uint8_t *)font + offset;
}

const font_glyph_t *font_find(const font_t *font, uint32_t code) {
    const font_glyph_t *glyphs = font->glyphs;
    uint32_t low = 0, high = font->glyph_count;
    uint32_t guess = code - glyphs[0].code; // Right for ASCII, which has no gaps.
    if (guess < high && glyphs[guess].code == code) {
        return &glyphs[guess];
    }
    while (low < high) {
        uint32_t middle = (low + high) / 2, found = glyphs[middle].code;
        if (found == code) {
            return &glyphs[middle];
        }
        if (found < code) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

int font_advance(const font_t *font, const font_glyph_t *glyph, uint32_t next) {
    const font_glyph_t *following = font->kerning_columns && next ? font_find(font, next) : NULL;
    int advance = font_shape(font, glyph)->advance;
    if (!following) {
        return advance;
    }
    const uint8_t *places = at(font, font->kerning_at);
    const int8_t *table = (const int8_t *)places + 2 * font->glyph_count;
    int row = places[2 * (glyph - font->glyphs)], column = places[2 * (following - font->glyphs) + 1];
    return advance + (table[row * font->kerning_columns + column] * font->kerning_scale >> 4);
}

// Only fonts of 4 bits have plain glyphs. Each row starts on a byte.
static void draw_plain(const uint8_t *in, int width, int height, uint8_t *out, size_t stride) {
    for (; height; height--, out += stride) {
        int x = 0;
        for (; x + 1 < width; x += 2) {
            unsigned pair = *in++;
            out[x] = (pair >> 4) * 17;
            out[x + 1] = (pair & 15) * 17;
        }
        if (x < width) {
            out[x] = (*in++ >> 4) * 17;
        }
    }
}

// The coder starts from a state of 0, so the last nibbles come out of the state with no more bytes.
static void draw_coded(
    const font_t *font, const uint8_t *in, const uint8_t *end, int width, int rows, uint8_t *out, size_t stride) {
    const uint8_t *table = at(font, font->odds_at);
    const context_t *contexts = (const context_t *)table;
    int step = 4 / font->pixel_bits;
    uint8_t above[UINT8_MAX];
    memset(above, 0, width);
    uint32_t state = in[0] << 16 | in[1] << 8 | in[2];
    in += STATE_BYTES;
    for (; rows; rows--, out += stride) {
        unsigned nibble = 0;
        for (int x = 0; x < width; x += step) {
            const odds_t *odds = (const odds_t *)(table + contexts[above[x] << 4 | nibble].odds_at);
            unsigned slot = state % (1 << SLOT_BITS), first_slot = 0;
            while (slot > odds->last_slot) {
                first_slot = odds++->last_slot + 1;
            }
            state = (odds->last_slot + 1 - first_slot) * (state >> SLOT_BITS) + slot - first_slot;
            if (state < LOWEST_STATE && in < end) {
                state = state << 8 | *in++;
            }
            above[x] = nibble = odds->nibble;
            if (step == 1) {
                out[x] = nibble * 17;
            } else {
                out[x] = (nibble >> 2) * 85;
                if (x + 1 < width) {
                    out[x + 1] = (nibble & 3) * 85;
                }
            }
        }
    }
}

void font_draw(const font_t *font, const font_glyph_t *glyph, uint8_t *out, size_t stride) {
    const font_shape_t *shape = font_shape(font, glyph);
    const uint8_t *in = at(font, glyph->pixels_at), *end = at(font, glyph[1].pixels_at);
    if (shape->has_base) {
        const font_base_t *place = (const font_base_t *)in;
        const font_glyph_t *base = &font->glyphs[place->index];
        int base_rows = font_shape(font, base)->height;
        for (int row = 0; row < base_rows; row++) {
            memset(out + (place->y + row) * stride, 0, shape->width);
        }
        font_draw(font, base, out + place->y * stride + place->x, stride);
        out += place->y ? 0 : base_rows * stride;
        draw_coded(font, in + sizeof(*place), end, shape->width, shape->height - base_rows, out, stride);
    } else if (shape->is_coded) {
        draw_coded(font, in, end, shape->width, shape->height, out, stride);
    } else {
        draw_plain(in, shape->width, shape->height, out, stride);
    }
}
