#include "detector.h"

#include <errno.h>

#include "core/network.h"
// host/tabclaw/generate/wake_word.py makes these two from pinned packages.
#include "wake_front_end.h"
#include "wake_model.h"

#define RATE 16000

// What the model was trained with.
static const struct FrontendConfig config = {
    .window = {.size_ms = 30, .step_size_ms = 10},
    .filterbank = {.num_channels = MODEL_BANDS, .lower_band_limit = 125, .upper_band_limit = 7500},
    .noise_reduction = {.smoothing_bits = 10, .even_smoothing = 0.025f, .odd_smoothing = 0.06f, .min_signal_remaining = 0.05f},
    .pcan_gain_control = {.enable_pcan = 1, .strength = 0.95f, .offset = 80, .gain_bits = 21},
    .log_scale = {.enable_log = 1, .scale_shift = 6},
};

static struct {
    struct FrontendState front_end;
    int8_t rows[MODEL_STRIDE][MODEL_BANDS];
    unsigned row_count;
    uint8_t chances[MODEL_AVERAGED]; // The latest outputs, in 256ths.
    int8_t state[];
} *detector;

int detector_start(void) {
    detector_stop();
    detector = calloc(1, sizeof(*detector) + network_state_bytes(&model));
    if (!detector || !FrontendPopulateState(&config, &detector->front_end, RATE)) {
        detector_stop();
        return -ENOMEM;
    }
    network_reset(&model, detector->state);
    return 0;
}

void detector_stop(void) {
    if (detector) {
        FrontendFreeStateContents(&detector->front_end);
        free(detector);
        detector = NULL;
    }
}

static void add_row(const uint16_t *bands) {
    int8_t *row = detector->rows[detector->row_count++];
    for (size_t i = 0; i < MODEL_BANDS; i++) {
        int32_t value = (int32_t)((bands[i] * (uint32_t)MODEL_INPUT_GAIN + 0x8000) >> 16) + MODEL_INPUT_ZERO;
        row[i] = value > INT8_MAX ? INT8_MAX : value;
    }
}

static int score_rows(void) {
    detector->row_count = 0;
    memmove(detector->chances + 1, detector->chances, MODEL_AVERAGED - 1);
    detector->chances[0] = model_chances[network_step(&model, detector->state, *detector->rows) - INT8_MIN];
    int sum = 0;
    for (size_t i = 0; i < MODEL_AVERAGED; i++) {
        sum += detector->chances[i];
    }
    return sum * 1000 / (256 * MODEL_AVERAGED);
}

int detector_feed(const int16_t *samples, size_t count) {
    if (!detector) {
        return -EBADF;
    }
    int best = 0;
    for (size_t taken; count; samples += taken, count -= taken) {
        struct FrontendOutput bands = FrontendProcessSamples(&detector->front_end, samples, count, &taken);
        if (bands.size) {
            add_row(bands.values);
        }
        if (detector->row_count == MODEL_STRIDE) {
            int score = score_rows();
            best = score > best ? score : best;
        }
    }
    return best;
}

int detector_cutoff(void) {
    return MODEL_CUTOFF;
}
