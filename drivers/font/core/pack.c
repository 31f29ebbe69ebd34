#include "pack.h"

#include <stdlib.h>
#include <string.h>

#define MOST_SIDE 64
// Any file may arrive as a pack. Whatever its odds and pixels say, decoding ends within this many
// bytes of 0xFF after it: a context points at most 64 KB on, and a glyph takes a byte for each nibble.
#define GUARD_BYTES (UINT16_MAX + MOST_SIDE * MOST_SIDE)

static uint8_t *memory;
static size_t size, filled;
static const font_t *in_use;

static bool is_safe(const font_t *font) {
    bool is_good = size >= sizeof(*font) + font->glyph_count * sizeof(font_glyph_t) && font->odds_at <= size
        && font->pixel_bits == 2 && !font->kerning_columns;
    for (int index = 0; is_good && index < font->glyph_count; index++) {
        const font_glyph_t *glyph = &font->glyphs[index];
        is_good = glyph->is_coded && !glyph->has_base && glyph->pixels_at <= size && glyph->width <= MOST_SIDE
            && glyph->height <= MOST_SIDE;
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
