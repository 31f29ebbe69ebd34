// Frames from the sensor, and the JPEG engines. esp.c and sim.c each supply them.
// A function that returns an int gives 0 or a negative errno.
#pragma once

#include "camera/core/picture.h"

#define VIDEO_WIDTH 1280
#define VIDEO_HEIGHT 720
#define VIDEO_BUFFERS 2
#define VIDEO_JPEG_QUALITY 80
#define VIDEO_MAX_JPEG_BYTES (VIDEO_WIDTH * VIDEO_HEIGHT)

int video_open(void);
void video_close(void);

// The oldest waiting frame, or NULL at once. Give each back before taking another.
uint16_t *video_take(void);
void video_give_back(void);

// Memory that the encoder can read, or can write. Each is released with free().
uint16_t *video_new_pixels(size_t size);
uint8_t *video_new_jpeg(void);

int video_encode(const picture_t *picture, uint8_t *jpeg, size_t *size);

// Memory that the decoder can read, which is released with free().
uint8_t *video_new_file(size_t size);

// Gives a measured picture its pixels, which are released with free() even after a failure.
// `jpeg` is from video_new_file().
int video_decode(picture_t *picture, const uint8_t *jpeg, size_t size);
