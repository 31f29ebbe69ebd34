// Copies pixels into and out of a frame buffer.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define FRAME_WIDTH 720
#define FRAME_HEIGHT 1280

typedef uint16_t frame_row_t[FRAME_WIDTH];

// Both corners lie inside, as in LVGL.
typedef struct {
    int left, top, right, bottom;
} frame_area_t;

// Copies an area to the same place in another frame. Returns 0, or -EINVAL if it leaves them.
int frame_copy(frame_row_t *to, frame_row_t *from, frame_area_t area);

// The bytes that `frame_sample` writes, or -EINVAL if the rows leave the frame.
int frame_sample_size(int top, int count, int step);

// Takes `count` rows from `top` down, and of those every `step`th row and column.
void frame_sample(frame_row_t *frame, int top, int count, int step, uint16_t *out);
