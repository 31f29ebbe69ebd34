#include <errno.h>

#include "camera/core/png.h"
#include "check.h"

static uint8_t palette[PNG_PALETTE_BYTES] = {0, 0, 0, 0, 0xFF, 0, 0, 0xFF, 0, 0xFF, 0, 0x80};

static int unfilters(uint8_t filter, const uint8_t wanted[3]) {
    const png_format_t format = {3, 8, 1, palette, -1};
    uint8_t row[] = {filter, 1, 2, 250}, above[] = {9, 10, 30, 20};
    return png_unfilter(&format, row, above) == 0 && !memcmp(row + 1, wanted, 3);
}

TEST(each_filter_is_undone_and_no_other_is_known) {
    CHECK(unfilters(0, (uint8_t[]){1, 2, 250}));
    CHECK(unfilters(1, (uint8_t[]){1, 3, 253}));
    CHECK(unfilters(2, (uint8_t[]){11, 32, 14}));
    CHECK(unfilters(3, (uint8_t[]){6, 20, 14}));
    CHECK(unfilters(4, (uint8_t[]){11, 32, 14}));
    CHECK_EQUAL(png_unfilter(&(png_format_t){1, 8, 1, palette, -1}, (uint8_t[]){5, 0}, (uint8_t[]){0, 0}), -EINVAL);
}

TEST(packed_indexes_are_looked_up_and_stretched) {
    const png_format_t format = {3, 2, 1, palette, -1};
    uint8_t row[] = {0, 0x60}, to[16]; // Its indexes are 1, 2 and 0.
    CHECK_EQUAL(png_row_bytes(&format), sizeof(row));
    png_sample(&format, row, PNG_ONE / 2, PNG_ONE / 2, to, 4, true);
    CHECK(!memcmp(to, (uint8_t[]){0, 0, 0xFF, 0xFF, 0, 0xFF, 0, 0x80, 0, 0xFF, 0, 0x80, 0, 0, 0, 0}, sizeof(to)));
}

TEST(deep_colours_keep_their_upper_bytes_and_the_key_is_clear) {
    const png_format_t format = {2, 16, 3, palette, 0x0000F8};
    uint8_t row[] = {0, 0xF8, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0xF8, 6}, to[8];
    png_sample(&format, row, 0, PNG_ONE, to, 2, false);
    CHECK(!memcmp(to, (uint16_t[]){0xF800, 0x001F}, 4));
    png_sample(&format, row, 0, PNG_ONE, to, 2, true);
    CHECK(to[3] == 0xFF && to[7] == 0);
}
