// The module _wake. typings/_wake.pyi describes it.
#include "common/binding.h"
#include "detector.h"

static mp_obj_t start(void) {
    binding_check(detector_start());
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(start_obj, start);

static mp_obj_t stop(void) {
    detector_stop();
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(stop_obj, stop);

static mp_obj_t feed(mp_obj_t pcm) {
    size_t size = mp_obj_get_int(mp_obj_len(pcm));
    return MP_OBJ_NEW_SMALL_INT(binding_check(detector_feed(binding_buffer(pcm, MP_BUFFER_READ, size), size / 2)));
}
static MP_DEFINE_CONST_FUN_OBJ_1(feed_obj, feed);

static mp_obj_t cutoff(void) {
    return MP_OBJ_NEW_SMALL_INT(detector_cutoff());
}
static MP_DEFINE_CONST_FUN_OBJ_0(cutoff_obj, cutoff);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__wake) },
    { MP_ROM_QSTR(MP_QSTR_start), MP_ROM_PTR(&start_obj) },
    { MP_ROM_QSTR(MP_QSTR_stop), MP_ROM_PTR(&stop_obj) },
    { MP_ROM_QSTR(MP_QSTR_feed), MP_ROM_PTR(&feed_obj) },
    { MP_ROM_QSTR(MP_QSTR_cutoff), MP_ROM_PTR(&cutoff_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t wake_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__wake, wake_module);
