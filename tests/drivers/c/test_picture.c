#include <errno.h>

#include "camera/core/picture.h"
#include "check.h"

// The letters "abc" over "def", with padding after each row.
static const picture_t letters = {(uint16_t[]){'a', 'b', 'c', '?', 'd', 'e', 'f'}, 3, 2, 4};

static int fills(int width, int height, unsigned turns, bool mirror, const char *wanted) {
    picture_t to = {malloc(width * height * sizeof(uint16_t)), width, height, width};
    picture_fill(&to, &letters, turns, mirror);
    int wrong = 0;
    for (int i = 0; i < width * height; i++) {
        wrong += to.pixels[i] != wanted[i];
    }
    free(to.pixels);
    return !wrong;
}

TEST(a_picture_turns_clockwise_and_is_then_mirrored) {
    CHECK(fills(3, 2, 0, false, "abcdef"));
    CHECK(fills(2, 3, 1, false, "daebfc"));
    CHECK(fills(3, 2, 2, false, "fedcba"));
    CHECK(fills(2, 3, 3, false, "cfbead"));
    CHECK(fills(3, 2, 4, true, "cbafed"));
    CHECK(fills(2, 3, 1, true, "adbecf"));
}

TEST(scaling_covers_the_target_with_the_middle) {
    CHECK(fills(1, 2, 0, false, "be"));
    CHECK(fills(6, 4, 0, false, "aabbccaabbccddeeffddeeff"));
}

TEST(no_shape_reads_outside_the_picture) {
    enum { MARK = 7 };
    const int sides[] = {1, 2, 63, 64, 65, PICTURE_MAX_SIDE};
    for (size_t i = 0; i < COUNT(sides) * COUNT(sides) * 8; i++) {
        int side = sides[i / 8 % COUNT(sides)], other = sides[i / 8 / COUNT(sides)];
        picture_t from = {malloc(side * 3 * 2), side, 3, side}, to = {calloc(other * 2, 2), other, 2, other};
        memset(from.pixels, MARK, side * 3 * 2);
        picture_fill(&to, &from, i % 4, i & 4);
        CHECK(!memchr(to.pixels, 0, other * 2 * 2));
        free(from.pixels);
        free(to.pixels);
    }
}

TEST(dimming_scales_each_channel_by_itself) {
    uint16_t pixels[] = {0xFFFF, 0xF800, 0x07E0};
    picture_dim(&(picture_t){pixels, 1, 1, 1}, 0);
    picture_dim(&(picture_t){pixels + 1, 2, 1, 2}, 50);
    CHECK(pixels[0] == 0xFFFF && pixels[1] == 0x7800 && pixels[2] == 0x03E0);
}

enum { KIND = 10, HEIGHT = 14, WIDTH = 16, COMPONENTS = 18, SAMPLING = 20 };
static const uint8_t jpeg[] = {
    0xFF, 0xD8, 0xFF, 0xE0, 0, 4, 0xFF, 0xC0, 0xFF, // A segment that holds a false marker, and a fill byte.
    0xFF, 0xC0, 0, 17, 8, 0x02, 0x01, 0x03, 0x04, 3, 1, 0x22, 0, 2, 0x11, 1, 3, 0x11, 1,
};
static picture_t measured;

static int measure(size_t size, size_t at, uint8_t value) {
    uint8_t *copy = exact_copy(jpeg, size);
    if (at < size) {
        copy[at] = value;
    }
    int error = picture_measure_jpeg(&measured, copy, size);
    free(copy);
    return error;
}

TEST(a_jpeg_is_measured_with_the_stride_of_its_blocks) {
    CHECK_EQUAL(measure(sizeof(jpeg), SAMPLING, 0x22), 0);
    CHECK(measured.width == 772 && measured.height == 513 && measured.stride == 784);
    CHECK_EQUAL(measure(sizeof(jpeg), SAMPLING, 0x11), 0);
    CHECK_EQUAL(measured.stride, 776);
}

TEST(a_jpeg_that_the_decoder_cannot_take_is_refused) {
    CHECK_EQUAL(measure(sizeof(jpeg), KIND, 0xC2), -EINVAL);
    CHECK_EQUAL(measure(sizeof(jpeg), COMPONENTS, 1), -EINVAL);
    CHECK_EQUAL(measure(sizeof(jpeg), SAMPLING, 0x41), -EINVAL);
    CHECK_EQUAL(measure(sizeof(jpeg), WIDTH, 0x10), -E2BIG);
    CHECK_EQUAL(measure(sizeof(jpeg), HEIGHT, 0x10), -E2BIG);
    for (size_t size = 0; size < sizeof(jpeg); size++) {
        CHECK_EQUAL(measure(size, size, 0), -EINVAL);
    }
}

TEST(no_damaged_byte_gives_a_size_beyond_the_limits) {
    for (size_t i = 0; i < sizeof(jpeg) * 256; i++) {
        if (measure(sizeof(jpeg), i / 256, i % 256) == 0) {
            CHECK(measured.width > 0 && measured.height > 0 && measured.stride >= measured.width);
            CHECK(measured.width * measured.height <= PICTURE_MAX_PIXELS);
        }
    }
}
