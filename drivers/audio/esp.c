#include "common/esp.h"
#include "driver/i2s_std.h"
#include "i2s.h"

static i2s_chan_handle_t sender, receiver;

static bool on_sent(i2s_chan_handle_t handle, i2s_event_data_t *event, void *stream) {
    (void)handle;
    stream_play(stream, event->dma_buf, event->size / sizeof(stream_frame_t));
    return false;
}

static bool on_received(i2s_chan_handle_t handle, i2s_event_data_t *event, void *stream) {
    (void)handle;
    stream_record(stream, event->dma_buf, event->size / sizeof(stream_frame_t));
    return false;
}

static esp_err_t prepare(i2s_chan_handle_t channel, const i2s_std_config_t *format, const i2s_event_callbacks_t *callbacks, stream_t *stream) {
    if (!channel) {
        return ESP_OK;
    }
    esp_err_t error = i2s_channel_init_std_mode(channel, format);
    return error ? error : i2s_channel_register_event_callback(channel, callbacks, stream);
}

static void release(i2s_chan_handle_t *channel) {
    if (*channel) {
        i2s_channel_disable(*channel);
        i2s_del_channel(*channel);
        *channel = NULL;
    }
}

int audio_i2s_start(stream_t *playing, stream_t *recording, uint32_t rate) {
    i2s_chan_config_t buffers = I2S_CHANNEL_DEFAULT_CONFIG(I2S_NUM_0, I2S_ROLE_MASTER);
    buffers.dma_desc_num = I2S_BUFFERS;
    buffers.dma_frame_num = I2S_BUFFER_FRAMES;
    buffers.auto_clear_before_cb = true; // The driver then writes the cache back after on_sent.
    const i2s_std_config_t format = {
        .clk_cfg = I2S_STD_CLK_DEFAULT_CONFIG(rate),
        .slot_cfg = I2S_STD_PHILIPS_SLOT_DEFAULT_CONFIG(I2S_DATA_BIT_WIDTH_16BIT, I2S_SLOT_MODE_STEREO),
        .gpio_cfg = {
            .mclk = GPIO_NUM_30,
            .bclk = GPIO_NUM_27,
            .ws = GPIO_NUM_29,
            .dout = playing ? GPIO_NUM_26 : I2S_GPIO_UNUSED,
            .din = recording ? GPIO_NUM_28 : I2S_GPIO_UNUSED,
        },
    };
    const i2s_event_callbacks_t sending = {.on_sent = on_sent}, receiving = {.on_recv = on_received};
    esp_err_t error = i2s_new_channel(&buffers, playing ? &sender : NULL, recording ? &receiver : NULL);
    if (error) {
        sender = receiver = NULL;
        return hal_errno(error);
    }
    // Two channels that are made together, with one format, run in full duplex.
    error = prepare(sender, &format, &sending, playing);
    error = error ? error : prepare(receiver, &format, &receiving, recording);
    error = error || !sender ? error : i2s_channel_enable(sender);
    error = error || !receiver ? error : i2s_channel_enable(receiver);
    if (error) {
        audio_i2s_stop();
    }
    return hal_errno(error);
}

void audio_i2s_stop(void) {
    release(&receiver);
    release(&sender);
}

int audio_i2s_catch_up(void) {
    return 0;
}
