#include "frame.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#define BAND_ROWS 64 // A column of so many pixels fills one line of the cache.
#define LESS(a, b) ((a) < (b) ? (a) : (b))
#define MORE(a, b) ((a) < (b) ? (b) : (a))

static bool spans(int first, int last, int limit) {
    return 0 <= first && first <= last && last < limit;
}

// Counted in pixels from the frame's start.
static int place(int x, int y, int turns) {
    int last = FRAME_WIDTH * FRAME_HEIGHT - 1;
    int at = turns & 1 ? (FRAME_HEIGHT - 1 - x) * FRAME_WIDTH + y : y * FRAME_WIDTH + x;
    return turns & 2 ? last - at : at;
}

int frame_picture_width(int turns) {
    return turns & 1 ? FRAME_HEIGHT : FRAME_WIDTH;
}

int frame_picture_height(int turns) {
    return turns & 1 ? FRAME_WIDTH : FRAME_HEIGHT;
}

frame_area_t frame_on_panel(frame_area_t area, int turns) {
    int a = place(area.left, area.top, turns), b = place(area.right, area.bottom, turns);
    int ax = a % FRAME_WIDTH, ay = a / FRAME_WIDTH, bx = b % FRAME_WIDTH, by = b / FRAME_WIDTH;
    return (frame_area_t){ LESS(ax, bx), LESS(ay, by), MORE(ax, bx), MORE(ay, by) };
}

static void copy_turned(uint16_t *frame, const uint16_t *picture, frame_area_t area, int turns) {
    int width = frame_picture_width(turns), down = place(0, 1, turns) - place(0, 0, turns);
    for (int top = area.top; top <= area.bottom; top += BAND_ROWS) {
        int rows = LESS(BAND_ROWS, area.bottom + 1 - top);
        for (int x = area.left; x <= area.right; x++) {
            uint16_t *to = frame + place(x, top, turns);
            const uint16_t *from = picture + top * width + x;
            for (int row = 0; row < rows; row++) {
                to[row * down] = from[row * width];
            }
        }
    }
}

int frame_copy(frame_row_t *frame, const uint16_t *picture, frame_area_t area, int turns) {
    if (!spans(area.left, area.right, frame_picture_width(turns))
        || !spans(area.top, area.bottom, frame_picture_height(turns))) {
        return -EINVAL;
    }
    if (turns) {
        copy_turned((uint16_t *)frame, picture, area, turns);
        return 0;
    }
    size_t row_bytes = (area.right - area.left + 1) * sizeof(uint16_t);
    for (int y = area.top; y <= area.bottom; y++) {
        memcpy(&frame[y][area.left], &picture[y * FRAME_WIDTH + area.left], row_bytes);
    }
    return 0;
}

int frame_sample_size(int top, int count, int step, int turns) {
    int width = frame_picture_width(turns), height = frame_picture_height(turns);
    if (!spans(1, step, FRAME_WIDTH + 1) || !spans(1, count, height + 1)
        || !spans(0, top, height - (count - 1) * step)) {
        return -EINVAL;
    }
    return count * ((width + step - 1) / step) * sizeof(uint16_t);
}

void frame_sample(frame_row_t *frame, int top, int count, int step, int turns, uint16_t *out) {
    for (int row = 0; row < count; row++) {
        for (int x = 0; x < frame_picture_width(turns); x += step) {
            *out++ = ((uint16_t *)frame)[place(x, top + row * step, turns)];
        }
    }
}
