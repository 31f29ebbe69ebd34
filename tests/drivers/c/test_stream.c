#include <limits.h>

#include "audio/core/stream.h"
#include "check.h"

static _Alignas(int16_t) uint8_t ring[STREAM_RING_BYTES];
static uint8_t sent[STREAM_RING_BYTES + 2], received[STREAM_RING_BYTES + 2];

// Its counts are about to wrap, as they do after some hours of sound.
static stream_t new_stream(unsigned channels, unsigned volume) {
    return (stream_t){.ring = ring, .channels = channels, .volume = volume, .written = UINT_MAX - 3, .taken = UINT_MAX - 3};
}

TEST(the_ring_takes_its_size_and_gives_it_back_in_order) {
    stream_t stream = new_stream(1, 100);
    for (size_t i = 0; i < sizeof(sent); i++) {
        sent[i] = i % 251;
    }
    CHECK_EQUAL(stream_write(&stream, sent, sizeof(sent)), STREAM_RING_BYTES);
    CHECK_EQUAL(stream_write(&stream, sent, 2), 0);
    CHECK_EQUAL(stream_read(&stream, received, sizeof(received)), STREAM_RING_BYTES);
    CHECK_EQUAL(stream_read(&stream, received, 2), 0);
    CHECK(memcmp(sent, received, STREAM_RING_BYTES) == 0);
}

TEST(full_volume_passes_the_extremes_unchanged_and_then_silence_is_counted) {
    stream_t stream = new_stream(1, 100);
    const int16_t samples[] = {INT16_MIN, INT16_MAX, -1};
    stream_frame_t frames[5];
    memset(frames, 0x55, sizeof(frames));
    stream_write(&stream, (const uint8_t *)samples, sizeof(samples));
    stream_play(&stream, frames, COUNT(frames));
    for (size_t i = 0; i < COUNT(frames); i++) {
        CHECK_EQUAL(frames[i].left, i < COUNT(samples) ? samples[i] : 0);
        CHECK_EQUAL(frames[i].right, frames[i].left);
    }
    CHECK_EQUAL(stream.level, 100);
    stream_play(&stream, frames, COUNT(frames));
    CHECK_EQUAL(stream.silent, 2 + 5);
    CHECK_EQUAL(stream.level, 0);
}

TEST(stereo_is_mixed_half_volume_is_a_quarter_and_half_a_frame_waits) {
    stream_t stream = new_stream(2, 50);
    const int16_t samples[] = {1000, 3000, 7};
    stream_frame_t frames[2];
    stream_write(&stream, (const uint8_t *)samples, sizeof(samples));
    stream_play(&stream, frames, COUNT(frames));
    CHECK_EQUAL(frames[0].left, 500);
    CHECK_EQUAL(frames[1].left, 0);
    CHECK_EQUAL(stream.written - stream.taken, 2);
}

TEST(a_recording_mixes_both_microphones_and_counts_what_a_full_ring_loses) {
    stream_t stream = new_stream(1, 100);
    const stream_frame_t frames[] = {{100, 300}, {INT16_MIN, INT16_MIN}, {1, 1}};
    stream_write(&stream, sent, STREAM_RING_BYTES - 4);
    stream_record(&stream, frames, COUNT(frames));
    CHECK_EQUAL(stream.lost, 2);
    int16_t samples[3];
    stream_read(&stream, received, STREAM_RING_BYTES - 4);
    CHECK_EQUAL(stream_read(&stream, (uint8_t *)samples, sizeof(samples)), 4);
    CHECK_EQUAL(samples[0], 200);
    CHECK_EQUAL(samples[1], INT16_MIN);
}

TEST(a_tone_has_its_pitch_fades_at_both_ends_and_is_the_same_in_pieces) {
    enum { RATE = 16000, HZ = 440 };
    static int16_t whole[RATE], pieces[RATE];
    stream_tone(whole, RATE, HZ, RATE, 0, RATE);
    stream_tone(pieces, 1001, HZ, RATE, 0, RATE);
    stream_tone(pieces + 1001, RATE - 1001, HZ, RATE, 1001, RATE);
    CHECK(memcmp(whole, pieces, sizeof(whole)) == 0);
    int falls = 0, peak = 0;
    for (int n = 1; n < RATE; n++) {
        falls += whole[n - 1] >= 0 && whole[n] < 0;
        peak = whole[n] > peak ? whole[n] : peak;
    }
    CHECK_EQUAL(falls, HZ);
    CHECK(peak > 16000 && peak <= 16384);
    CHECK(whole[0] == 0 && abs(whole[9]) < peak / 4 && whole[RATE - 1] == 0);
}

TEST(a_recording_beside_a_faster_speaker_keeps_its_own_rate) {
    stream_t stream = new_stream(1, 100);
    stream.rate = 16000, stream.bus_rate = 24000;
    const stream_frame_t frames[] = {{300, 300}, {600, 600}, {900, 900}, {INT16_MIN, INT16_MIN}, {INT16_MIN, INT16_MIN}};
    int16_t samples[4];
    stream_record(&stream, frames, 2);
    stream_record(&stream, frames + 2, 3);
    CHECK_EQUAL(stream_read(&stream, (uint8_t *)samples, sizeof(samples)), 6);
    CHECK_EQUAL(samples[0], 400);
    CHECK_EQUAL(samples[1], 800);
    CHECK_EQUAL(samples[2], INT16_MIN);
}

TEST(loudness_leaves_out_an_offset) {
    CHECK_EQUAL(stream_loudness((const int16_t[]){1030, 970, 1030, 970}, 4), 30);
    CHECK_EQUAL(stream_loudness((const int16_t[]){INT16_MIN, INT16_MAX}, 2), INT16_MAX);
    CHECK_EQUAL(stream_loudness(NULL, 0), 0);
}
