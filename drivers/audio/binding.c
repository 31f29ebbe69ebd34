// The module _audio. typings/_audio.pyi describes it.
#include <errno.h>
#include <stdlib.h>

#include "common/binding.h"
#include "i2s.h"

#define EAR_RATE 16000

// Their rings are off the Python heap, since the interrupt outlives a soft reset.
static stream_t stream, ear;
static bool stream_records, is_running;

static void catch_up(void) {
    binding_check(stream.ring && is_running ? audio_i2s_catch_up() : -EBADF);
}

static void stop_bus(void) {
    if (is_running) {
        audio_i2s_stop();
        is_running = false;
    }
}

// The stream sets the rate, and the ear has the microphones unless the stream does.
static int start_bus(void) {
    stream_t *playing = stream.ring && !stream_records ? &stream : NULL;
    stream_t *recording = stream.ring && stream_records ? &stream : ear.ring ? &ear : NULL;
    if (!playing && !recording) {
        return 0;
    }
    ear.bus_rate = stream.ring ? stream.rate : EAR_RATE;
    ear.covered = ear.area = 0;
    int error = audio_i2s_start(playing, recording, ear.bus_rate);
    is_running = !error;
    return error;
}

static void release(stream_t *ended) {
    free(ended->ring);
    ended->ring = NULL;
}

static mp_obj_t stop(void) {
    if (stream.ring) {
        stop_bus();
        release(&stream);
        start_bus(); // If it fails, the ear's next read says so.
    }
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(stop_obj, stop);

static mp_obj_t start(mp_obj_t rate_in, mp_obj_t channels_in, mp_obj_t is_recording) {
    uint32_t rate = binding_int(rate_in, 8000, 48000), channels = binding_int(channels_in, 1, 2);
    stream_records = mp_obj_is_true(is_recording);
    stop_bus();
    release(&stream);
    stream = (stream_t){.ring = malloc(STREAM_RING_BYTES), .channels = channels, .rate = rate, .bus_rate = rate};
    int error = stream.ring ? start_bus() : -ENOMEM;
    if (error) {
        release(&stream);
        start_bus();
    }
    binding_check(error);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_3(start_obj, start);

// A stream that is running is left alone, so a new ear hears from that stream's end.
static mp_obj_t set_ear(mp_obj_t is_on_in) {
    bool is_on = mp_obj_is_true(is_on_in);
    bool restarts = stream.ring ? ear.ring && !stream_records : true;
    if (restarts) {
        stop_bus();
    }
    release(&ear);
    ear = (stream_t){.ring = is_on ? malloc(STREAM_RING_BYTES) : NULL, .channels = 1, .rate = EAR_RATE};
    int error = restarts ? start_bus() : 0;
    binding_check(is_on && !ear.ring ? -ENOMEM : error);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(set_ear_obj, set_ear);

static mp_obj_t ear_into(mp_obj_t pcm_in, mp_obj_t offset_in) {
    mp_buffer_info_t pcm;
    mp_get_buffer_raise(pcm_in, &pcm, MP_BUFFER_WRITE);
    size_t offset = binding_int(offset_in, 0, pcm.len);
    binding_check(ear.ring && is_running ? audio_i2s_catch_up() : -EBADF);
    return MP_OBJ_NEW_SMALL_INT(offset + stream_read(&ear, (uint8_t *)pcm.buf + offset, pcm.len - offset));
}
static MP_DEFINE_CONST_FUN_OBJ_2(ear_into_obj, ear_into);

static mp_obj_t loudness(mp_obj_t pcm) {
    size_t size = mp_obj_get_int(mp_obj_len(pcm));
    return MP_OBJ_NEW_SMALL_INT(stream_loudness(binding_buffer(pcm, MP_BUFFER_READ, size), size / 2));
}
static MP_DEFINE_CONST_FUN_OBJ_1(loudness_obj, loudness);

static mp_obj_t set_volume(mp_obj_t percent) {
    stream.volume = binding_int(percent, 0, 100);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(set_volume_obj, set_volume);

static mp_obj_t write_from(mp_obj_t pcm_in, mp_obj_t offset_in) {
    mp_buffer_info_t pcm;
    mp_get_buffer_raise(pcm_in, &pcm, MP_BUFFER_READ);
    size_t offset = binding_int(offset_in, 0, pcm.len);
    catch_up();
    return MP_OBJ_NEW_SMALL_INT(offset + stream_write(&stream, (uint8_t *)pcm.buf + offset, pcm.len - offset));
}
static MP_DEFINE_CONST_FUN_OBJ_2(write_from_obj, write_from);

static mp_obj_t read_into(mp_obj_t pcm_in, mp_obj_t offset_in) {
    mp_buffer_info_t pcm;
    mp_get_buffer_raise(pcm_in, &pcm, MP_BUFFER_WRITE);
    size_t offset = binding_int(offset_in, 0, pcm.len);
    catch_up();
    return MP_OBJ_NEW_SMALL_INT(offset + stream_read(&stream, (uint8_t *)pcm.buf + offset, pcm.len - offset));
}
static MP_DEFINE_CONST_FUN_OBJ_2(read_into_obj, read_into);

static mp_obj_t is_drained(void) {
    catch_up();
    bool is_empty = stream.written - stream.taken < 2 * stream.channels;
    return mp_obj_new_bool(is_empty && stream.silent >= I2S_BUFFERS * I2S_BUFFER_FRAMES);
}
static MP_DEFINE_CONST_FUN_OBJ_0(is_drained_obj, is_drained);

static mp_obj_t bytes_taken(void) {
    return mp_obj_new_int_from_uint(stream.taken);
}
static MP_DEFINE_CONST_FUN_OBJ_0(bytes_taken_obj, bytes_taken);

static mp_obj_t bytes_lost(void) {
    return mp_obj_new_int_from_uint(stream.lost);
}
static MP_DEFINE_CONST_FUN_OBJ_0(bytes_lost_obj, bytes_lost);

static mp_obj_t level(void) {
    return MP_OBJ_NEW_SMALL_INT(stream.level);
}
static MP_DEFINE_CONST_FUN_OBJ_0(level_obj, level);

static mp_obj_t tone_into(size_t n_args, const mp_obj_t *args) {
    (void)n_args;
    mp_buffer_info_t pcm;
    mp_get_buffer_raise(args[0], &pcm, MP_BUFFER_WRITE);
    uint32_t rate = binding_int(args[2], 8000, 48000), hz = binding_int(args[1], 0, rate / 2);
    stream_tone(pcm.buf, pcm.len / 2, hz, rate, mp_obj_get_int(args[3]), mp_obj_get_int(args[4]));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(tone_into_obj, 5, 5, tone_into);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__audio) },
    { MP_ROM_QSTR(MP_QSTR_start), MP_ROM_PTR(&start_obj) },
    { MP_ROM_QSTR(MP_QSTR_stop), MP_ROM_PTR(&stop_obj) },
    { MP_ROM_QSTR(MP_QSTR_set_ear), MP_ROM_PTR(&set_ear_obj) },
    { MP_ROM_QSTR(MP_QSTR_ear_into), MP_ROM_PTR(&ear_into_obj) },
    { MP_ROM_QSTR(MP_QSTR_loudness), MP_ROM_PTR(&loudness_obj) },
    { MP_ROM_QSTR(MP_QSTR_set_volume), MP_ROM_PTR(&set_volume_obj) },
    { MP_ROM_QSTR(MP_QSTR_write_from), MP_ROM_PTR(&write_from_obj) },
    { MP_ROM_QSTR(MP_QSTR_read_into), MP_ROM_PTR(&read_into_obj) },
    { MP_ROM_QSTR(MP_QSTR_is_drained), MP_ROM_PTR(&is_drained_obj) },
    { MP_ROM_QSTR(MP_QSTR_bytes_taken), MP_ROM_PTR(&bytes_taken_obj) },
    { MP_ROM_QSTR(MP_QSTR_bytes_lost), MP_ROM_PTR(&bytes_lost_obj) },
    { MP_ROM_QSTR(MP_QSTR_level), MP_ROM_PTR(&level_obj) },
    { MP_ROM_QSTR(MP_QSTR_tone_into), MP_ROM_PTR(&tone_into_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t audio_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__audio, audio_module);
