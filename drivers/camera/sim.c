#include <errno.h>
#include <stdlib.h>

#include "camera/video.h"
#include "common/hal.h"
#include "common/sim_wire.h"

static uint16_t frame[VIDEO_WIDTH * VIDEO_HEIGHT];

// On the Tab5, Espressif's sensor driver does this, after its table of settings.
static int set_streaming(bool is_on) {
    return hal_i2c_transfer(0x36, (uint8_t[]){0x01, 0x00, is_on}, 3, NULL, 0);
}

int video_open(void) {
    return set_streaming(true);
}

void video_close(void) {
    set_streaming(false);
}

uint16_t *video_take(void) {
    // An empty reply means a frame just like the last.
    return sim_wire_call("camera.frame", NULL, 0, frame, sizeof(frame)) < 0 ? NULL : frame;
}

void video_give_back(void) {
}

uint16_t *video_new_pixels(size_t size) {
    return malloc(size);
}

uint8_t *video_new_jpeg(void) {
    return malloc(VIDEO_MAX_JPEG_BYTES);
}

int video_encode(const picture_t *picture, uint8_t *jpeg, size_t *size) {
    uint32_t format[] = {picture->width, picture->height, VIDEO_JPEG_QUALITY};
    sim_wire_call("jpeg.configure", format, sizeof(format), NULL, 0);
    size_t bytes = picture->width * picture->height * sizeof(uint16_t);
    int length = sim_wire_call("jpeg.encode", picture->pixels, bytes, jpeg, VIDEO_MAX_JPEG_BYTES);
    *size = length < 0 ? 0 : length;
    return length < 0 ? length : 0;
}

uint8_t *video_new_file(size_t size) {
    return malloc(size);
}

int video_decode(picture_t *picture, const uint8_t *jpeg, size_t size) {
    size_t room = picture->stride * picture->height * sizeof(uint16_t);
    picture->pixels = malloc(room);
    int length = picture->pixels ? sim_wire_call("jpeg.decode", jpeg, size, picture->pixels, room) : -ENOMEM;
    return length < 0 ? length : 0;
}
