// The SC202CS camera, as the portrait screen sees it. An int result is 0 or a negative errno.
#pragma once

#include "picture.h"

typedef struct {
    bool is_on;
    int frames_to_settle;
    uint8_t *jpeg; // The last photo, until the camera stops.
    size_t jpeg_size;
} camera_t;

// The sensor must be out of reset.
int camera_probe(void);
int camera_start(camera_t *camera);
void camera_stop(camera_t *camera);

// False if no frame waits. It neither blocks nor allocates.
bool camera_preview(camera_t *camera, const picture_t *to, bool mirror);

// Blocks until the exposure has settled. `quarter_turns` is how far clockwise the screen is turned.
int camera_shoot(camera_t *camera, unsigned quarter_turns);

// Decodes a JPEG from video_new_file() to cover `to`, as picture_fill() does.
int camera_show_jpeg(const picture_t *to, const uint8_t *jpeg, size_t size, unsigned quarter_turns, bool mirror);

// Makes a JPEG of no more pixels than a frame has. It is released with free(), even after a failure.
int camera_encode(const picture_t *picture, uint8_t **jpeg, size_t *size);
