#include "stream.h"

#include <stdlib.h>
#include <string.h>

#define FULL_SCALE 32768
#define FADE_MS 5

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Samples start at even counts, so none is split by the ring's end.
static int16_t *sample_at(const stream_t *stream, unsigned count) {
    return (int16_t *)(stream->ring + count % STREAM_RING_BYTES);
}

size_t stream_write(stream_t *stream, const uint8_t *pcm, size_t size) {
    size = smaller(size, STREAM_RING_BYTES - (stream->written - stream->taken));
    size_t at = stream->written % STREAM_RING_BYTES, first = smaller(size, STREAM_RING_BYTES - at);
    memcpy(stream->ring + at, pcm, first);
    memcpy(stream->ring, pcm + first, size - first);
    stream->written += size;
    if (size) {
        stream->silent = 0;
    }
    return size;
}

size_t stream_read(stream_t *stream, uint8_t *pcm, size_t size) {
    size = smaller(size, stream->written - stream->taken);
    size_t at = stream->taken % STREAM_RING_BYTES, first = smaller(size, STREAM_RING_BYTES - at);
    memcpy(pcm, stream->ring + at, first);
    memcpy(pcm + first, stream->ring, size - first);
    stream->taken += size;
    return size;
}

void stream_play(stream_t *stream, stream_frame_t *frames, size_t count) {
    unsigned frame_bytes = 2 * stream->channels, at = stream->taken, volume = stream->volume;
    size_t sounding = smaller(count, (stream->written - at) / frame_bytes);
    int32_t gain = volume * volume * FULL_SCALE / 10000, peak = 0; // Squared, as the ear hears it.
    for (size_t i = 0; i < sounding; i++, at += frame_bytes) {
        // There is one speaker. In mono, the first and last sample of a frame are the same one.
        int32_t mixed = (*sample_at(stream, at) + *sample_at(stream, at + frame_bytes - 2)) / 2;
        peak = abs(mixed) > peak ? abs(mixed) : peak;
        frames[i].left = frames[i].right = mixed * gain / FULL_SCALE;
    }
    memset(frames + sounding, 0, (count - sounding) * sizeof(*frames));
    stream->silent = (sounding ? 0 : stream->silent) + count - sounding;
    stream->taken = at;
    stream->level = peak * 100 / FULL_SCALE;
}

static void keep(stream_t *stream, unsigned *at, unsigned full_at, int32_t sample) {
    if (full_at - *at < 2) {
        stream->lost += 2;
    } else {
        *sample_at(stream, *at) = sample;
        *at += 2;
    }
}

// Each sample that is kept is the mean of the bus's over its span, which also damps aliases.
static void resample(stream_t *stream, unsigned *at, unsigned full_at, int32_t sample) {
    for (uint32_t left = stream->rate; left;) {
        uint32_t part = smaller(left, stream->bus_rate - stream->covered);
        stream->area += sample * (int32_t)part;
        stream->covered += part;
        left -= part;
        if (stream->covered == stream->bus_rate) {
            keep(stream, at, full_at, stream->area / (int32_t)stream->bus_rate);
            stream->covered = stream->area = 0;
        }
    }
}

void stream_record(stream_t *stream, const stream_frame_t *frames, size_t count) {
    unsigned at = stream->written, full_at = stream->taken + STREAM_RING_BYTES;
    int32_t peak = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t mixed = (frames[i].left + frames[i].right) / 2;
        peak = abs(mixed) > peak ? abs(mixed) : peak;
        if (stream->rate == stream->bus_rate) {
            keep(stream, &at, full_at, mixed);
        } else {
            resample(stream, &at, full_at, mixed);
        }
    }
    stream->written = at;
    stream->level = peak * 100 / FULL_SCALE;
}

uint32_t stream_loudness(const int16_t *samples, size_t count) {
    int64_t sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += samples[i];
        squares += samples[i] * samples[i];
    }
    int64_t size = count, power = size ? (squares - sum * sum / size) / size : 0;
    uint32_t root = 0;
    for (uint32_t bit = FULL_SCALE; bit; bit >>= 1) {
        root |= (root | bit) * (root | bit) <= power ? bit : 0;
    }
    return root;
}

void stream_tone(int16_t *samples, size_t count, uint32_t hz, uint32_t rate, uint32_t start, uint32_t total) {
    uint32_t step = ((uint64_t)hz << 32) / rate;
    int32_t fade = rate * FADE_MS / 1000;
    for (uint32_t n = start; n < start + count; n++) {
        // Two parabolas are a sine to within 6%, at half of full scale.
        int32_t phase = (int32_t)(n * step) / 65536, wave = phase * (FULL_SCALE - abs(phase)) / (FULL_SCALE / 2);
        int32_t from_end = n < total ? smaller(smaller(n, total - 1 - n), fade) : 0;
        *samples++ = wave * from_end / fade;
    }
}
