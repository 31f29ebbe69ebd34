// RGB565 pictures: turning, mirroring and scaling them, and measuring a JPEG.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PICTURE_MAX_SIDE 4096
#define PICTURE_MAX_PIXELS (2048 * 1536)

typedef struct {
    uint16_t *pixels;
    int width, height;
    int stride; // In pixels.
} picture_t;

// Fills `to` with the middle of `from`, turned clockwise, then mirrored, then scaled to cover it.
// It uses the processor: a quarter turn can hang the P4's own scaler.
void picture_fill(const picture_t *to, const picture_t *from, unsigned quarter_turns, bool mirror);

// Darkens it by 0 to 100 percent.
void picture_dim(const picture_t *picture, unsigned percent);

// Sets the size of the picture in a JPEG, and the stride that the P4's decoder gives it. Returns 0,
// -EINVAL if it is damaged or not the kind that the decoder takes (baseline, in colour), or -E2BIG.
int picture_measure_jpeg(picture_t *picture, const uint8_t *jpeg, size_t size);
