// The module _pace, by which the stand-ins say what the real thing would cost. typings/_pace.pyi
// describes it.
#include "pace.h"
#include "py/runtime.h"
#include "tab5_costs.h"

static mp_obj_t calibrate(mp_obj_t work, mp_obj_t computer_ns) {
    pace_calibrate(mp_obj_get_int(work), mp_obj_get_int(computer_ns));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(calibrate_obj, calibrate);

static mp_obj_t worked(mp_obj_t what, mp_obj_t computer_ns) {
    pace_charge(qstr_str(mp_obj_str_get_qstr(what)), pace_price_of_time(mp_obj_get_int(computer_ns)));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(worked_obj, worked);

static mp_obj_t spent(mp_obj_t what, mp_obj_t device_us) {
    pace_charge(qstr_str(mp_obj_str_get_qstr(what)), mp_obj_get_int(device_us) * US);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(spent_obj, spent);

static mp_obj_t flushed(mp_obj_t bytes) {
    pace_charge("frame flush", (int64_t)mp_obj_get_int(bytes) * PSRAM_BYTE_NS);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(flushed_obj, flushed);

static mp_obj_t ballast(mp_obj_t bytes) {
    return pace_is_on ? pace_heap_ballast(mp_obj_get_int(bytes)) : mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(ballast_obj, ballast);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__pace) },
    { MP_ROM_QSTR(MP_QSTR_calibrate), MP_ROM_PTR(&calibrate_obj) },
    { MP_ROM_QSTR(MP_QSTR_worked), MP_ROM_PTR(&worked_obj) },
    { MP_ROM_QSTR(MP_QSTR_spent), MP_ROM_PTR(&spent_obj) },
    { MP_ROM_QSTR(MP_QSTR_flushed), MP_ROM_PTR(&flushed_obj) },
    { MP_ROM_QSTR(MP_QSTR_ballast), MP_ROM_PTR(&ballast_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t pace_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__pace, pace_module);
