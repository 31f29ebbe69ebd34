#include "frame.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>

static bool spans(int first, int last, int limit) {
    return 0 <= first && first <= last && last < limit;
}

int frame_copy(frame_row_t *to, frame_row_t *from, frame_area_t area) {
    if (!spans(area.left, area.right, FRAME_WIDTH) || !spans(area.top, area.bottom, FRAME_HEIGHT)) {
        return -EINVAL;
    }
    size_t row_bytes = (area.right - area.left + 1) * sizeof(uint16_t);
    for (int y = area.top; y <= area.bottom; y++) {
        memcpy(&to[y][area.left], &from[y][area.left], row_bytes);
    }
    return 0;
}

int frame_sample_size(int top, int count, int step) {
    if (!spans(1, step, FRAME_WIDTH + 1) || !spans(1, count, FRAME_HEIGHT + 1)
        || !spans(0, top, FRAME_HEIGHT - (count - 1) * step)) {
        return -EINVAL;
    }
    return count * ((FRAME_WIDTH + step - 1) / step) * sizeof(uint16_t);
}

void frame_sample(frame_row_t *frame, int top, int count, int step, uint16_t *out) {
    for (int row = 0; row < count; row++) {
        for (int x = 0; x < FRAME_WIDTH; x += step) {
            *out++ = frame[top + row * step][x];
        }
    }
}
