#include "check.h"
#include "font/core/font.h"

#define GLYPHS 3
#define KERNING_AT (sizeof(font_t) + (GLYPHS + 1) * sizeof(font_glyph_t) + GLYPHS * sizeof(font_shape_t))
#define PIXELS_AT (KERNING_AT + 2 * GLYPHS + 4)
#define ODDS_AT (PIXELS_AT + 4 + 3)
#define ODDS_BYTES (256 * 2 + 4 + 8) // With room for one more glyph.

static void set_glyph(font_t *font, int index, uint32_t code, uint32_t pixels_at, font_shape_t shape) {
    font->glyphs[index] = (font_glyph_t){code, index, pixels_at};
    *(font_shape_t *)font_shape(font, &font->glyphs[index]) = shape;
}

// A, B and a Chinese character, at an odd address. In every context 6 has 192 slots, and 15 the rest.
static const font_t *sample(uint8_t pixel_bits) {
    static uint8_t memory[1 + ODDS_AT + ODDS_BYTES];
    font_t *font = (font_t *)(memory + 1);
    *font = (font_t){.glyph_count = GLYPHS, .pixel_bits = pixel_bits, .kerning_columns = 2,
        .kerning_scale = 32, .kerning_at = KERNING_AT, .odds_at = ODDS_AT};
    set_glyph(font, 0, 'A', PIXELS_AT, (font_shape_t){160, 0, 0, 3, 2, 0, 0});
    set_glyph(font, 1, 'B', PIXELS_AT + 4, (font_shape_t){176, 0, 0, 0, 0, 0, 0});
    set_glyph(font, 2, 0x56FD, PIXELS_AT + 4, (font_shape_t){448, 1, 0, 3, 1, 0, 0});
    font->glyphs[GLYPHS].pixels_at = ODDS_AT;
    const uint8_t rest[] = {1, 0, 0, 1, 0, 0, /**/ 0, 0, 0, -5, /**/ 0x0F, 0x10, 0x23, 0x40, /**/ 0x80, 0, 0xC0};
    memcpy(memory + 1 + KERNING_AT, rest, sizeof(rest));
    for (int context = 0; context < 256; context++) {
        memcpy(memory + 1 + ODDS_AT + 2 * context, (uint8_t[]){0, 2}, 2);
    }
    memcpy(memory + 1 + ODDS_AT + 512, (uint8_t[]){6, 191, 15, 255}, 4);
    return font;
}

TEST(only_the_characters_that_it_has_are_found) {
    const font_t *font = sample(4);
    int found = 0;
    for (uint32_t code = 0; code <= 0x10FFFF; code++) {
        const font_glyph_t *glyph = font_find(font, code);
        CHECK(!glyph || glyph->code == code);
        found += glyph != NULL;
    }
    CHECK_EQUAL(found, GLYPHS);
}

TEST(only_a_kerned_pair_moves_closer) {
    const font_t *font = sample(4);
    CHECK_EQUAL(font_advance(font, font_find(font, 'A'), 'B'), 150);
    CHECK_EQUAL(font_advance(font, font_find(font, 'B'), 'A'), 176);
    CHECK_EQUAL(font_advance(font, font_find(font, 'A'), 'Z'), 160);
    CHECK_EQUAL(font_advance(font, font_find(font, 'A'), 0), 160);
}

TEST(a_glyph_is_drawn_from_its_base_and_its_own_rows) {
    font_t *font = (font_t *)sample(4);
    uint8_t out[15];
    memcpy((uint8_t *)font + ODDS_AT + 512 + 4, (uint8_t[]){0, 0, 1, 1, 0x80, 0, 0xC0}, 7);
    set_glyph(font, 1, 'B', ODDS_AT + 512 + 4, (font_shape_t){176, 1, 1, 4, 3, 0, 0});
    font->glyphs[2].pixels_at = ODDS_AT + 512 + 4 + 7;
    memset(out, 1, sizeof(out));
    font_draw(font, &font->glyphs[1], out, 5);
    CHECK(memcmp(out, (uint8_t[]){255, 102, 102}, 3) == 0);
    CHECK(memcmp(out + 4, (uint8_t[]){1, 0, 0, 255, 17, 1, 0, 34, 51, 68, 1}, 11) == 0);
}

TEST(a_glyph_of_odd_width_writes_nothing_past_its_rows) {
    uint8_t out[8];
    memset(out, 1, sizeof(out));
    font_draw(sample(4), font_find(sample(4), 'A'), out, 4);
    CHECK(memcmp(out, (uint8_t[]){0, 255, 17, 1, 34, 51, 68, 1}, 8) == 0);
    font_draw(sample(4), font_find(sample(4), 0x56FD), out, 4);
    CHECK(memcmp(out, (uint8_t[]){255, 102, 102, 1}, 4) == 0);
    font_draw(sample(2), font_find(sample(2), 0x56FD), out, 4);
    CHECK(memcmp(out, (uint8_t[]){255, 255, 85, 1}, 4) == 0);
}
