#include "pack.h"

#include <stdlib.h>
#include <string.h>

#define MOST_SIDE 64
// Any file may arrive as a pack. Whatever its odds and pixels say, decoding ends within this many
// bytes of 0xFF after it: a context points at most 64 KB on. A shape that lies in them is too large.
#define GUARD_BYTES (UINT16_MAX + 4)

static uint8_t *memory;
static size_t size, filled;
static const font_t *in_use;

static bool is_safe(const font_t *font) {
    bool is_good = size >= sizeof(*font) + (font->glyph_count + 1) * sizeof(font_glyph_t)
        && font->odds_at <= size && font->pixel_bits == 2 && !font->kerning_columns;
    for (int index = 0; is_good && index < font->glyph_count; index++) {
        const font_glyph_t *glyph = &font->glyphs[index];
        const font_shape_t *shape = font_shape(font, glyph);
        is_good = shape->is_coded && !shape->has_base && shape->width <= MOST_SIDE && shape->height <= MOST_SIDE
            && glyph->pixels_at <= size && glyph[1].pixels_at <= size;
    }
    return is_good && font->glyph_count;
}

bool pack_reserve(size_t bytes) {
    in_use = NULL;
    free(memory);
    memory = bytes ? malloc(bytes + GUARD_BYTES) : NULL;
    size = memory ? bytes : 0;
    filled = 0;
    if (memory) {
        memset(memory + size, 0xFF, GUARD_BYTES);
    }
    return size == bytes;
}

bool pack_add(const uint8_t *piece, size_t bytes) {
    if (!bytes || bytes > size - filled) {
        return false;
    }
    memcpy(memory + filled, piece, bytes);
    filled += bytes;
    if (filled == size && is_safe((const font_t *)memory)) {
        in_use = (const font_t *)memory;
    }
    return in_use;
}

const font_t *pack_font(void) {
    return in_use;
}
