// The module _imu. typings/_imu.pyi describes it.
#include "common/binding.h"
#include "core/bmi270.h"
#include "core/gestures.h"
#include "program.h"

static gestures_t gestures;

static imu_sample_t *sample_in(mp_obj_t array) {
    return binding_buffer(array, MP_BUFFER_RW, sizeof(imu_sample_t));
}

static mp_obj_t start(void) {
    gestures = (gestures_t){0};
    BINDING_CHECK_UNLOCKED(imu_start(imu_program()));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(start_obj, start);

static mp_obj_t stop(void) {
    binding_check(imu_stop());
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(stop_obj, stop);

static mp_obj_t read_into(mp_obj_t sample) {
    binding_check(imu_read(sample_in(sample)));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(read_into_obj, read_into);

static mp_obj_t millidegrees(void) {
    int32_t value = 0;
    binding_check(imu_read_temperature(&value));
    return MP_OBJ_NEW_SMALL_INT(value);
}
static MP_DEFINE_CONST_FUN_OBJ_0(millidegrees_obj, millidegrees);

static mp_obj_t take_gesture(void) {
    static const qstr names[] = {
        [GESTURE_SHAKE] = MP_QSTR_shake, [GESTURE_FACE_DOWN] = MP_QSTR_face_down, [GESTURE_LIFT] = MP_QSTR_lift,
    };
    int32_t acceleration_mg[IMU_MAX_TAKEN][3];
    int count = binding_check(imu_take_queued(acceleration_mg));
    mp_obj_t name = mp_const_none;
    for (int i = 0; i < count; i++) {
        gesture_t found = gestures_feed(&gestures, acceleration_mg[i]);
        name = found == GESTURE_NONE ? name : MP_OBJ_NEW_QSTR(names[found]);
    }
    return name;
}
static MP_DEFINE_CONST_FUN_OBJ_0(take_gesture_obj, take_gesture);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__imu) },
    { MP_ROM_QSTR(MP_QSTR_start), MP_ROM_PTR(&start_obj) },
    { MP_ROM_QSTR(MP_QSTR_stop), MP_ROM_PTR(&stop_obj) },
    { MP_ROM_QSTR(MP_QSTR_read_into), MP_ROM_PTR(&read_into_obj) },
    { MP_ROM_QSTR(MP_QSTR_millidegrees), MP_ROM_PTR(&millidegrees_obj) },
    { MP_ROM_QSTR(MP_QSTR_take_gesture), MP_ROM_PTR(&take_gesture_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t imu_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__imu, imu_module);
