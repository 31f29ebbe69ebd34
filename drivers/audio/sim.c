// The virtual bus keeps the time, and says how many frames have fallen due.
#include "common/sim_wire.h"
#include "i2s.h"

#define MOST_FRAMES 8192

static stream_t *played, *recorded;

int audio_i2s_start(stream_t *playing, stream_t *recording, uint32_t rate) {
    played = playing;
    recorded = recording;
    uint32_t request[] = {rate, playing != NULL, recording != NULL};
    return sim_wire_call("audio.start", request, sizeof(request), NULL, 0);
}

void audio_i2s_stop(void) {
    sim_wire_call("audio.stop", NULL, 0, NULL, 0);
}

int audio_i2s_catch_up(void) {
    static stream_frame_t frames[MOST_FRAMES];
    uint32_t count = MOST_FRAMES;
    if (recorded) {
        int size = sim_wire_call("audio.receive", &count, sizeof(count), frames, sizeof(frames));
        if (size > 0) {
            stream_record(recorded, frames, size / sizeof(*frames));
        }
        if (size < 0 || !played) {
            return size < 0 ? size : 0;
        }
    }
    int size = sim_wire_call("audio.due", &count, sizeof(count), &count, sizeof(count));
    if (size < 0 || count == 0) {
        return size < 0 ? size : 0;
    }
    stream_play(played, frames, count);
    size_t sounding = count > played->silent ? count - played->silent : 0;
    return sim_wire_call("audio.send", frames, sounding * sizeof(*frames), NULL, 0);
}
