#include "check.h"
#include "font/core/pack.h"

#define SIZE 2000

static uint8_t file[SIZE];

// One coded glyph of the largest size, at the very end. All else is noise.
static font_t *noise(unsigned seed) {
    srand(seed);
    for (int i = 0; i < SIZE; i++) {
        file[i] = rand();
    }
    font_t *font = (font_t *)file;
    *font = (font_t){.glyph_count = 1, .pixel_bits = 2, .odds_at = SIZE - seed % 1000};
    font->glyphs[0] = (font_glyph_t){0xAC00, 0, SIZE - seed % 500};
    font->glyphs[1].pixels_at = SIZE;
    *(font_shape_t *)font_shape(font, font->glyphs) = (font_shape_t){448, 1, 0, 64, 64, 0, 0};
    return font;
}

static bool opens(void) {
    return pack_reserve(SIZE) && !pack_add(file, 7) && !pack_font() && pack_add(file + 7, SIZE - 7);
}

TEST(a_pack_of_noise_is_drawn_within_its_memory) {
    static uint8_t out[64 * 64];
    for (unsigned seed = 0; seed < 300; seed++) {
        noise(seed);
        CHECK(opens());
        font_draw(pack_font(), font_find(pack_font(), 0xAC00), out, 64);
    }
    CHECK(!pack_add(file, 1) && pack_reserve(0) && !pack_font());
}

TEST(a_pack_that_points_outside_itself_is_refused) {
    for (int flaw = 0; flaw < 10; flaw++) {
        font_t *font = noise(0);
        font_glyph_t *glyph = font->glyphs;
        font_shape_t *shape = (font_shape_t *)font_shape(font, glyph);
        font->glyph_count = flaw == 0 ? 60000 : flaw == 1 ? 0 : 1;
        font->odds_at += flaw == 2;
        font->kerning_columns = flaw == 3;
        glyph->pixels_at += flaw == 4;
        shape->has_base = flaw == 5;
        shape->width += flaw == 6;
        shape->is_coded = flaw != 7;
        glyph[1].pixels_at += flaw == 8;
        glyph->shape = flaw == 9 ? 1023 : 0;
        CHECK(!opens() && !pack_font());
    }
    pack_reserve(0);
}
