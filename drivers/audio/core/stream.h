// Sound on its way between a program and the I2S interrupt. Each end may run while the other does.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define STREAM_RING_BYTES (128 * 1024) // A power of two: 4 s of mono at 16 kHz.

// Both codecs are wired for two slots of 16 bits.
typedef struct {
    int16_t left, right;
} stream_frame_t;

// Start it zeroed, but for `ring`, `channels` and `volume`.
typedef struct {
    uint8_t *ring;
    unsigned channels;   // Of the PCM in the ring. A recording has one.
    atomic_uint volume;  // 0 to 100.
    atomic_uint written; // Bytes so far. Both counts wrap.
    atomic_uint taken;
    atomic_uint lost;    // Bytes that the microphone gave to a full ring.
    atomic_uint silent;  // Frames sent since the ring last had sound.
    atomic_uint level;   // The latest peak, 0 to 100.
    uint32_t rate, bus_rate; // Of a recording. If they differ, it is resampled.
    uint32_t covered;        // How much of the next sample has come, of `bus_rate` parts.
    int32_t area;            // The sum of those parts.
} stream_t;

// The program's end. Each moves as many bytes as it can at once, and returns that number.
size_t stream_write(stream_t *stream, const uint8_t *pcm, size_t size);
size_t stream_read(stream_t *stream, uint8_t *pcm, size_t size);

// The interrupt's end.
void stream_play(stream_t *stream, stream_frame_t *frames, size_t count);
void stream_record(stream_t *stream, const stream_frame_t *frames, size_t count);

// The root mean square about the mean, so that a microphone's offset does not count.
uint32_t stream_loudness(const int16_t *samples, size_t count);

// Fills `samples` with a tone's next stretch, from sample `start` of `total`. Its ends fade, or they would click.
void stream_tone(int16_t *samples, size_t count, uint32_t hz, uint32_t rate, uint32_t start, uint32_t total);
