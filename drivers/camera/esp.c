#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "camera/video.h"
#include "common/esp.h"
#include "driver/jpeg_decode.h"
#include "driver/jpeg_encode.h"
#include "esp_video_device.h"
#include "esp_video_init.h"
#include "esp_video_ioctl.h"
#include "linux/videodev2.h"

#define ENGINE_TIMEOUT_MS 500
#define FRAME_BYTES (VIDEO_WIDTH * VIDEO_HEIGHT * sizeof(uint16_t))

static const int capture = V4L2_BUF_TYPE_VIDEO_CAPTURE;
static int device = -1;
static uint16_t *frames[VIDEO_BUFFERS];
static struct v4l2_buffer taken;

static bool queue_buffer(int index) {
    struct v4l2_buffer buffer = {.type = capture, .memory = V4L2_MEMORY_MMAP, .index = index};
    if (ioctl(device, VIDIOC_QUERYBUF, &buffer) || buffer.length < FRAME_BYTES) {
        return false;
    }
    frames[index] = mmap(NULL, buffer.length, PROT_READ | PROT_WRITE, MAP_SHARED, device, buffer.m.offset);
    return frames[index] && !ioctl(device, VIDIOC_QBUF, &buffer);
}

static bool start_stream(void) {
    struct v4l2_format format = {
        .type = capture,
        .fmt.pix = {.width = VIDEO_WIDTH, .height = VIDEO_HEIGHT, .pixelformat = V4L2_PIX_FMT_RGB565},
    };
    struct v4l2_requestbuffers buffers = {.count = VIDEO_BUFFERS, .type = capture, .memory = V4L2_MEMORY_MMAP};
    struct timeval no_wait = {0}; // The driver ignores O_NONBLOCK, and by default waits for ever.
    bool is_ready = !ioctl(device, VIDIOC_S_FMT, &format) && !ioctl(device, VIDIOC_REQBUFS, &buffers) &&
                    !ioctl(device, VIDIOC_S_DQBUF_TIMEOUT, &no_wait);
    for (int index = 0; index < VIDEO_BUFFERS && is_ready; index++) {
        is_ready = queue_buffer(index);
    }
    return is_ready && !ioctl(device, VIDIOC_STREAMON, &capture);
}

int video_open(void) {
    const esp_video_init_csi_config_t sensor = {
        .sccb_config = {.init_sccb = false, .i2c_handle = hal_i2c_bus(), .freq = 400000},
        .reset_pin = GPIO_NUM_NC,
        .pwdn_pin = GPIO_NUM_NC,
    };
    esp_err_t error = esp_video_init(&(esp_video_init_config_t){.csi = &sensor});
    if (error) {
        return hal_errno(error);
    }
    device = open(ESP_VIDEO_MIPI_CSI_DEVICE_NAME, O_RDONLY);
    if (device < 0 || !start_stream()) {
        video_close();
        return -EIO;
    }
    return 0;
}

void video_close(void) {
    if (device >= 0) {
        ioctl(device, VIDIOC_STREAMOFF, &capture);
        close(device);
        device = -1;
    }
    esp_video_deinit();
}

uint16_t *video_take(void) {
    taken = (struct v4l2_buffer){.type = capture, .memory = V4L2_MEMORY_MMAP};
    if (ioctl(device, VIDIOC_DQBUF, &taken)) {
        return NULL;
    }
    if (!(taken.flags & V4L2_BUF_FLAG_DONE)) { // A damaged frame.
        video_give_back();
        return NULL;
    }
    return frames[taken.index];
}

void video_give_back(void) {
    ioctl(device, VIDIOC_QBUF, &taken);
}

uint16_t *video_new_pixels(size_t size) {
    size_t given;
    return jpeg_alloc_encoder_mem(size, &(jpeg_encode_memory_alloc_cfg_t){JPEG_ENC_ALLOC_INPUT_BUFFER}, &given);
}

uint8_t *video_new_jpeg(void) {
    size_t given;
    return jpeg_alloc_encoder_mem(VIDEO_MAX_JPEG_BYTES, &(jpeg_encode_memory_alloc_cfg_t){JPEG_ENC_ALLOC_OUTPUT_BUFFER}, &given);
}

int video_encode(const picture_t *picture, uint8_t *jpeg, size_t *size) {
    const jpeg_encode_cfg_t format = {
        .width = picture->width,
        .height = picture->height,
        .src_type = JPEG_ENCODE_IN_FORMAT_RGB565,
        .sub_sample = JPEG_DOWN_SAMPLING_YUV420,
        .image_quality = VIDEO_JPEG_QUALITY,
    };
    jpeg_encoder_handle_t engine;
    uint32_t written = 0;
    esp_err_t error = jpeg_new_encoder_engine(&(jpeg_encode_engine_cfg_t){.timeout_ms = ENGINE_TIMEOUT_MS}, &engine);
    if (!error) {
        size_t bytes = picture->width * picture->height * sizeof(uint16_t);
        error = jpeg_encoder_process(engine, &format, (uint8_t *)picture->pixels, bytes, jpeg, VIDEO_MAX_JPEG_BYTES, &written);
        jpeg_del_encoder_engine(engine);
    }
    *size = written;
    return hal_errno(error);
}

uint8_t *video_new_file(size_t size) {
    size_t given;
    return jpeg_alloc_decoder_mem(size, &(jpeg_decode_memory_alloc_cfg_t){JPEG_DEC_ALLOC_INPUT_BUFFER}, &given);
}

int video_decode(picture_t *picture, const uint8_t *jpeg, size_t size) {
    const jpeg_decode_cfg_t format = {
        .output_format = JPEG_DECODE_OUT_FORMAT_RGB565,
        .rgb_order = JPEG_DEC_RGB_ELEMENT_ORDER_BGR, // Little-endian.
        .conv_std = JPEG_YUV_RGB_CONV_STD_BT601,
    };
    size_t room = picture->stride * ((picture->height + 15) & ~15) * sizeof(uint16_t);
    picture->pixels = jpeg_alloc_decoder_mem(room, &(jpeg_decode_memory_alloc_cfg_t){JPEG_DEC_ALLOC_OUTPUT_BUFFER}, &room);
    jpeg_decoder_handle_t engine;
    uint32_t written;
    esp_err_t error = picture->pixels ? ESP_OK : ESP_ERR_NO_MEM;
    error = error ? error : jpeg_new_decoder_engine(&(jpeg_decode_engine_cfg_t){.timeout_ms = ENGINE_TIMEOUT_MS}, &engine);
    if (!error) {
        error = jpeg_decoder_process(engine, &format, jpeg, size, (uint8_t *)picture->pixels, room, &written);
        jpeg_del_decoder_engine(engine);
    }
    return hal_errno(error);
}
