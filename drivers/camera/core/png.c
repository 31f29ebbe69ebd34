#include "png.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { NONE, SUB, UP, AVERAGE, PAETH };

size_t png_row_bytes(const png_format_t *format) {
    return 1 + (format->width * format->channels * format->depth + 7) / 8;
}

static int nearest(int left, int up, int corner) {
    int to_left = abs(up - corner), to_up = abs(left - corner), to_corner = abs(left + up - 2 * corner);
    return to_left <= to_up && to_left <= to_corner ? left : to_up <= to_corner ? up : corner;
}

int png_unfilter(const png_format_t *format, uint8_t *row, const uint8_t *above) {
    size_t size = png_row_bytes(format), back = (format->channels * format->depth + 7) / 8;
    int filter = row[0];
    if (filter > PAETH) {
        return -EINVAL;
    }
    for (size_t i = 1; i < size && filter != NONE; i++) {
        int left = i > back ? row[i - back] : 0, up = above[i], corner = i > back ? above[i - back] : 0;
        row[i] += filter == SUB ? left : filter == UP ? up : filter == AVERAGE ? (left + up) / 2 : nearest(left, up, corner);
    }
    return 0;
}

// Of 16 bits, the upper eight.
static uint8_t sample_at(const uint8_t *samples, int index, int depth) {
    uint8_t byte = samples[index * depth / 8];
    return depth < 8 ? byte >> (8 - depth - index * depth % 8) & ((1 << depth) - 1) : byte;
}

static void read_pixel(const png_format_t *format, const uint8_t *samples, int x, uint8_t rgba[4]) {
    for (int channel = 0; channel < format->channels; channel++) {
        rgba[channel] = sample_at(samples, x * format->channels + channel, format->depth);
    }
    if (format->channels == 1) {
        memcpy(rgba, format->palette + 4 * rgba[0], 4);
    } else if (format->channels == 2) {
        rgba[3] = rgba[1];
        rgba[1] = rgba[2] = rgba[0];
    } else if (format->channels == 3) {
        rgba[3] = (rgba[0] << 16 | rgba[1] << 8 | rgba[2]) == format->key ? 0 : 255;
    }
}

void png_sample(const png_format_t *format, const uint8_t *row, int left, int step, uint8_t *to, int count, bool has_alpha) {
    for (int x = 0; x < count; x++) {
        uint8_t rgba[4] = {0};
        read_pixel(format, row + 1, (left + x * step) / PNG_ONE, rgba);
        if (has_alpha) {
            memcpy(to + 4 * x, (uint8_t[]){rgba[2], rgba[1], rgba[0], rgba[3]}, 4);
        } else {
            uint16_t pixel = (rgba[0] & 0xF8) << 8 | (rgba[1] & 0xFC) << 3 | rgba[2] >> 3;
            memcpy(to + 2 * x, &pixel, 2);
        }
    }
}
