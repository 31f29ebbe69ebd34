#include "camera.h"

#include <errno.h>
#include <stdlib.h>

#include "camera/video.h"
#include "common/hal.h"

enum { ADDRESS = 0x36, MOUNTED_TURNS = 1, SETTLING_FRAMES = 15 };
enum { POLL_MS = 10, LONGEST_FRAME_MS = 1000 };

static const uint8_t identity_registers[][2] = {{0x31, 0x07}, {0x31, 0x08}}, identity[] = {0xEB, 0x52};

// Copies the next frame, or drops it if `to` is NULL.
static bool use_frame(camera_t *camera, const picture_t *to, unsigned quarter_turns, bool mirror) {
    picture_t frame = {video_take(), VIDEO_WIDTH, VIDEO_HEIGHT, VIDEO_WIDTH};
    if (!frame.pixels) {
        return false;
    }
    if (to) {
        picture_fill(to, &frame, quarter_turns, mirror);
    }
    video_give_back();
    camera->frames_to_settle -= camera->frames_to_settle > 0;
    return true;
}

static int await_frame(camera_t *camera, const picture_t *to, unsigned quarter_turns) {
    for (int waited_ms = 0; waited_ms < LONGEST_FRAME_MS; waited_ms += POLL_MS) {
        if (use_frame(camera, to, quarter_turns, false)) {
            return 0;
        }
        hal_wait_ms(POLL_MS);
    }
    return -ETIMEDOUT;
}

int camera_probe(void) {
    for (size_t i = 0; i < sizeof(identity); i++) {
        uint8_t value;
        int error = hal_i2c_transfer(ADDRESS, identity_registers[i], 2, &value, 1);
        if (error || value != identity[i]) {
            return error ? error : -ENODEV;
        }
    }
    return 0;
}

int camera_start(camera_t *camera) {
    camera_stop(camera);
    int error = camera_probe();
    error = error ? error : video_open();
    *camera = (camera_t){.is_on = !error, .frames_to_settle = SETTLING_FRAMES};
    return error;
}

void camera_stop(camera_t *camera) {
    if (camera->is_on) {
        video_close();
    }
    free(camera->jpeg);
    *camera = (camera_t){0};
}

bool camera_preview(camera_t *camera, const picture_t *to, bool mirror) {
    return camera->is_on && use_frame(camera, to, MOUNTED_TURNS, mirror);
}

int camera_shoot(camera_t *camera, unsigned quarter_turns) {
    if (!camera->is_on) {
        return -EBADF;
    }
    // The camera faces the user, so the screen's clockwise is its anticlockwise.
    unsigned turns = (MOUNTED_TURNS - quarter_turns) % 4;
    int width = turns % 2 ? VIDEO_HEIGHT : VIDEO_WIDTH, height = turns % 2 ? VIDEO_WIDTH : VIDEO_HEIGHT;
    picture_t photo = {video_new_pixels(width * height * sizeof(uint16_t)), width, height, width};
    camera->jpeg = camera->jpeg ? camera->jpeg : video_new_jpeg();
    camera->jpeg_size = 0;
    int error = photo.pixels && camera->jpeg ? 0 : -ENOMEM;
    // Frames that were already waiting may be from long before the shutter.
    for (int dropped = 0; !error && (dropped < VIDEO_BUFFERS || camera->frames_to_settle); dropped++) {
        error = await_frame(camera, NULL, 0);
    }
    error = error ? error : await_frame(camera, &photo, turns);
    error = error ? error : video_encode(&photo, camera->jpeg, &camera->jpeg_size);
    free(photo.pixels);
    return error;
}

int camera_show_jpeg(const picture_t *to, const uint8_t *jpeg, size_t size, unsigned quarter_turns, bool mirror) {
    picture_t whole = {0};
    int error = picture_measure_jpeg(&whole, jpeg, size);
    error = error ? error : video_decode(&whole, jpeg, size);
    if (!error) {
        picture_fill(to, &whole, quarter_turns, mirror);
    }
    free(whole.pixels);
    return error;
}

int camera_encode(const picture_t *picture, uint8_t **jpeg, size_t *size) {
    picture_t copy = *picture;
    copy.pixels = video_new_pixels(copy.width * copy.height * sizeof(uint16_t));
    *jpeg = video_new_jpeg();
    int error = copy.pixels && *jpeg ? 0 : -ENOMEM;
    if (!error) {
        picture_fill(&copy, picture, 0, false);
        error = video_encode(&copy, *jpeg, size);
    }
    free(copy.pixels);
    return error;
}
