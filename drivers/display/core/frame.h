// Copies pixels into and out of the panel's frame buffer, for a picture that may be turned.
//
// `turns` is how many quarters clockwise the device is turned. Areas and rows are the picture's, as
// its viewer sees it: FRAME_HEIGHT wide and FRAME_WIDTH high after an odd number of turns.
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

int frame_picture_width(int turns);
int frame_picture_height(int turns);

// Where an area lies on the panel.
frame_area_t frame_on_panel(frame_area_t area, int turns);

// Copies an area of the picture to the frame. Returns 0, or -EINVAL if it leaves the picture.
int frame_copy(frame_row_t *frame, const uint16_t *picture, frame_area_t area, int turns);

// The bytes that `frame_sample` writes, or -EINVAL if the rows leave the picture.
int frame_sample_size(int top, int count, int step, int turns);

// Takes `count` rows from `top` down, and of those every `step`th row and column.
void frame_sample(frame_row_t *frame, int top, int count, int step, int turns, uint16_t *out);
