#include "picture.h"

#include <errno.h>

#define STRIP_PIXELS 64 // A turn reads across rows. This many of them stay in the cache.
#define ONE 65536
#define SPREAD_MASK 0x07E0F81Fu

enum { BASELINE_FRAME = 0xC0, START_OF_IMAGE = 0xD8, START_OF_SCAN = 0xDA, MARK = 0xFF };
enum { FRAME_HEADER_BYTES = 17 }; // With three components.

static int smaller(int a, int b) {
    return a < b ? a : b;
}

void picture_fill(const picture_t *to, const picture_t *from, unsigned quarter_turns, bool mirror) {
    // A view of `from`: its top left pixel, its size, and the steps that lead right and down in it.
    const uint16_t *corner = from->pixels;
    int width = from->width, height = from->height, right = 1, down = from->stride;
    for (unsigned turn = 0; turn < quarter_turns % 4; turn++) {
        int old_right = right, old_width = width;
        corner += (height - 1) * down;
        right = -down, down = old_right;
        width = height, height = old_width;
    }
    if (mirror) {
        corner += (width - 1) * right;
        right = -right;
    }
    int step = smaller(width * ONE / to->width, height * ONE / to->height);
    int left = (width * ONE - step * (to->width - 1)) / 2, top = (height * ONE - step * (to->height - 1)) / 2;
    for (int strip = 0; strip < to->width; strip += STRIP_PIXELS) {
        int count = smaller(STRIP_PIXELS, to->width - strip), offsets[STRIP_PIXELS];
        for (int x = 0; x < count; x++) {
            offsets[x] = (left + (strip + x) * step) / ONE * right;
        }
        for (int y = 0; y < to->height; y++) {
            const uint16_t *source = corner + (top + y * step) / ONE * down;
            uint16_t *target = to->pixels + y * to->stride + strip;
            for (int x = 0; x < count; x++) {
                target[x] = source[offsets[x]];
            }
        }
    }
}

void picture_dim(const picture_t *picture, unsigned percent) {
    uint32_t kept = (100 - percent) * 32 / 100;
    for (int y = 0; y < picture->height; y++) {
        uint16_t *pixel = picture->pixels + y * picture->stride;
        for (const uint16_t *end = pixel + picture->width; pixel < end; pixel++) {
            // Green moves to the upper half, so that one product serves all three.
            uint32_t spread = ((*pixel | (uint32_t)*pixel << 16) & SPREAD_MASK) * kept >> 5 & SPREAD_MASK;
            *pixel = spread | spread >> 16;
        }
    }
}

static int word_at(const uint8_t *bytes) {
    return bytes[0] << 8 | bytes[1];
}

static int measure_frame(picture_t *picture, const uint8_t *header) {
    int height = word_at(header + 3), width = word_at(header + 5), sampling = header[9];
    bool is_known = (sampling == 0x11 || sampling == 0x21 || sampling == 0x22) && header[12] == 0x11 && header[15] == 0x11;
    if (header[2] != 8 || header[7] != 3 || !is_known || !width || !height) {
        return -EINVAL;
    }
    if (width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE || width * height > PICTURE_MAX_PIXELS) {
        return -E2BIG;
    }
    int block = 8 * (sampling >> 4);
    *picture = (picture_t){NULL, width, height, (width + block - 1) / block * block};
    return 0;
}

int picture_measure_jpeg(picture_t *picture, const uint8_t *jpeg, size_t size) {
    if (size < 2 || jpeg[0] != MARK || jpeg[1] != START_OF_IMAGE) {
        return -EINVAL;
    }
    for (size_t at = 2; at + 2 + FRAME_HEADER_BYTES <= size && jpeg[at] == MARK && jpeg[at + 1] != START_OF_SCAN;) {
        if (jpeg[at + 1] == BASELINE_FRAME) {
            return measure_frame(picture, jpeg + at + 2);
        }
        at += jpeg[at + 1] == MARK ? 1 : 2 + word_at(jpeg + at + 2);
    }
    return -EINVAL;
}
