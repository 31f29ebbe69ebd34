// The I2S bus to both codecs, whose two directions share a clock. esp.c and sim.c each supply it.
#pragma once

#include <stdbool.h>

#include "core/stream.h"

#define I2S_BUFFERS 4
#define I2S_BUFFER_FRAMES 480

// Starts the clocks, with MCLK at 256 x `rate`, and serves each that is not NULL until `audio_i2s_stop`.
int audio_i2s_start(stream_t *playing, stream_t *recording, uint32_t rate);
void audio_i2s_stop(void);

// Does the interrupt's work so far, where there is no interrupt.
int audio_i2s_catch_up(void);
