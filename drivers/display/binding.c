// The module _display. typings/_display.pyi describes it.
#include <errno.h>

#include "common/binding.h"
#include "display/backend.h"

static frame_row_t *frame;

static frame_row_t *started_frame(void) {
    binding_check(frame ? 0 : -ENODEV);
    return frame;
}

static mp_obj_t start(mp_obj_t name) {
    const panel_t *panel = panel_find(mp_obj_str_get_str(name));
    binding_check(!panel ? -EINVAL : frame ? -EBUSY : display_open(panel, &frame));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(start_obj, start);

static mp_obj_t turn(mp_obj_t is_on) {
    binding_check(frame ? display_turn(mp_obj_is_true(is_on)) : -ENODEV);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(turn_obj, turn);

static mp_obj_t read_rows(size_t n_args, const mp_obj_t *args) {
    int top = mp_obj_get_int(args[0]), count = mp_obj_get_int(args[1]), step = mp_obj_get_int(args[2]);
    int turns = n_args > 3 ? mp_obj_get_int(args[3]) : 0;
    vstr_t rows;
    vstr_init_len(&rows, binding_check(frame_sample_size(top, count, step, turns)));
    frame_sample(started_frame(), top, count, step, turns, (uint16_t *)(void *)rows.buf);
    return mp_obj_new_bytes_from_vstr(&rows);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(read_rows_obj, 3, 4, read_rows);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__display) },
    { MP_ROM_QSTR(MP_QSTR_start), MP_ROM_PTR(&start_obj) },
    { MP_ROM_QSTR(MP_QSTR_turn), MP_ROM_PTR(&turn_obj) },
    { MP_ROM_QSTR(MP_QSTR_read_rows), MP_ROM_PTR(&read_rows_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t display_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__display, display_module);
