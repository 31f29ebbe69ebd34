// The leak checker holds each path to freeing what it took.
#include <errno.h>

#include "camera/core/camera.h"
#include "camera/video.h"
#include "check.h"
#include "common/hal.h"

static uint16_t frame[VIDEO_WIDTH * VIDEO_HEIGHT];
static struct {
    int i2c_error, open_error, decode_error;
    bool is_other_chip, is_stalled, is_out_of_memory;
    bool is_open, is_taken;
    int frames, waited_ms;
    picture_t encoded;
    int encoded_frame;
} fake;

int hal_i2c_transfer(uint8_t address, const uint8_t *out, size_t out_size, uint8_t *in, size_t in_size) {
    CHECK(address == 0x36 && out_size == 2 && out[0] == 0x31 && in_size == 1);
    *in = out[1] == 0x07 ? 0xEB : 0x52 + fake.is_other_chip;
    return fake.i2c_error;
}

void hal_wait_ms(unsigned ms) {
    fake.waited_ms += ms;
}

int video_open(void) {
    CHECK(!fake.is_open);
    fake.is_open = !fake.open_error;
    return fake.open_error;
}

void video_close(void) {
    CHECK(fake.is_open && !fake.is_taken);
    fake.is_open = false;
}

// Each byte of a frame holds its number.
uint16_t *video_take(void) {
    CHECK(fake.is_open && !fake.is_taken);
    fake.is_taken = !fake.is_stalled;
    return fake.is_stalled ? NULL : memset(frame, ++fake.frames, sizeof(frame));
}

void video_give_back(void) {
    CHECK(fake.is_taken);
    fake.is_taken = false;
}

uint16_t *video_new_pixels(size_t size) {
    return malloc(size);
}

uint8_t *video_new_jpeg(void) {
    return fake.is_out_of_memory ? NULL : malloc(VIDEO_MAX_JPEG_BYTES);
}

int video_encode(const picture_t *picture, uint8_t *jpeg, size_t *size) {
    fake.encoded = *picture;
    fake.encoded_frame = picture->pixels[0] & 0xFF;
    *jpeg = 0xFF;
    *size = 1;
    return 0;
}

int video_decode(picture_t *picture, const uint8_t *jpeg, size_t size) {
    (void)jpeg, (void)size;
    picture->pixels = calloc(picture->stride * picture->height, sizeof(uint16_t));
    return fake.decode_error;
}

static camera_t started(void) {
    camera_t camera = {0};
    memset(&fake, 0, sizeof(fake));
    CHECK_EQUAL(camera_start(&camera), 0);
    return camera;
}

TEST(a_failed_start_names_its_cause_and_leaves_the_camera_off) {
    camera_t camera = started();
    fake.open_error = -EBUSY;
    CHECK_EQUAL(camera_start(&camera), -EBUSY);
    fake.is_other_chip = true;
    CHECK_EQUAL(camera_start(&camera), -ENODEV);
    fake.i2c_error = -EIO;
    CHECK_EQUAL(camera_start(&camera), -EIO);
    CHECK_EQUAL(camera_shoot(&camera, 0), -EBADF);
    CHECK(!camera_preview(&camera, NULL, false) && !fake.is_open);
}

TEST(a_photo_waits_for_the_exposure_and_never_shows_a_frame_from_before_the_shutter) {
    camera_t camera = started();
    CHECK_EQUAL(camera_shoot(&camera, 0), 0);
    CHECK_EQUAL(fake.encoded_frame, 16);
    CHECK(fake.encoded.width == 720 && fake.encoded.height == 1280);
    CHECK_EQUAL(camera_shoot(&camera, 3), 0);
    CHECK_EQUAL(fake.encoded_frame, 16 + VIDEO_BUFFERS + 1);
    CHECK(fake.encoded.width == 1280 && fake.encoded.height == 720);
    camera_stop(&camera);
}

TEST(a_stalled_sensor_never_holds_a_preview_and_costs_a_photo_one_second) {
    camera_t camera = started();
    CHECK_EQUAL(camera_shoot(&camera, 0), 0);
    fake.is_stalled = true;
    CHECK(!camera_preview(&camera, NULL, false) && fake.waited_ms == 0);
    CHECK_EQUAL(camera_shoot(&camera, 0), -ETIMEDOUT);
    CHECK_EQUAL(fake.waited_ms, 1000);
    CHECK_EQUAL(camera.jpeg_size, 0);
    camera_stop(&camera);
}

TEST(a_photo_without_memory_says_so) {
    camera_t camera = started();
    fake.is_out_of_memory = true;
    CHECK_EQUAL(camera_shoot(&camera, 0), -ENOMEM);
    camera_stop(&camera);
}

TEST(a_jpeg_passes_on_the_decoders_verdict) {
    const uint8_t jpeg[] = {0xFF, 0xD8, 0xFF, 0xC0, 0, 17, 8, 0, 20, 0, 40, 3, 1, 0x22, 0, 2, 0x11, 1, 3, 0x11, 1};
    picture_t box = {frame, 10, 10, 10};
    fake.decode_error = -EIO;
    CHECK_EQUAL(camera_show_jpeg(&box, jpeg, sizeof(jpeg), 0, false), -EIO);
    fake.decode_error = 0;
    CHECK_EQUAL(camera_show_jpeg(&box, jpeg, sizeof(jpeg), 1, false), 0);
}

TEST(any_picture_is_encoded_from_memory_that_the_engine_can_read) {
    fake.is_out_of_memory = false;
    uint16_t pixels[] = {7, 8, 9, 10, 11, 12};
    uint8_t *jpeg = NULL;
    size_t size = 0;
    CHECK_EQUAL(camera_encode(&(picture_t){pixels, 3, 2, 3}, &jpeg, &size), 0);
    CHECK(fake.encoded.pixels != pixels && fake.encoded.width == 3 && fake.encoded_frame == 7 && size == 1);
    free(jpeg);
}
