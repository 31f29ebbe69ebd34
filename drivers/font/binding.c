// The module _font, which only the Tab5 has. typings/_font.pyi describes it.
#include "core/pack.h"
#include "lvgl_font.h"
#include "py/runtime.h"

static mp_obj_t init(mp_obj_t font_in, mp_obj_t packed_in) {
    mp_buffer_info_t font, packed = { 0 };
    mp_get_buffer_raise(font_in, &font, MP_BUFFER_WRITE);
    if (packed_in != mp_const_none) {
        mp_get_buffer_raise(packed_in, &packed, MP_BUFFER_READ);
    }
    if (font.len != sizeof(lv_font_t)) {
        mp_raise_ValueError(MP_ERROR_TEXT("not the memory of an lv.font_t"));
    }
    lvgl_font_init(font.buf, packed.buf);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(init_obj, init);

static mp_obj_t reserve_pack(mp_obj_t size) {
    return mp_obj_new_bool(pack_reserve(mp_obj_get_int(size)));
}
static MP_DEFINE_CONST_FUN_OBJ_1(reserve_pack_obj, reserve_pack);

static mp_obj_t add_to_pack(mp_obj_t piece_in) {
    mp_buffer_info_t piece;
    mp_get_buffer_raise(piece_in, &piece, MP_BUFFER_READ);
    return mp_obj_new_bool(pack_add(piece.buf, piece.len));
}
static MP_DEFINE_CONST_FUN_OBJ_1(add_to_pack_obj, add_to_pack);

static mp_obj_t take_missing(void) {
    return MP_OBJ_NEW_SMALL_INT(lvgl_font_take_missing());
}
static MP_DEFINE_CONST_FUN_OBJ_0(take_missing_obj, take_missing);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__font) },
    { MP_ROM_QSTR(MP_QSTR_init), MP_ROM_PTR(&init_obj) },
    { MP_ROM_QSTR(MP_QSTR_reserve_pack), MP_ROM_PTR(&reserve_pack_obj) },
    { MP_ROM_QSTR(MP_QSTR_add_to_pack), MP_ROM_PTR(&add_to_pack_obj) },
    { MP_ROM_QSTR(MP_QSTR_take_missing), MP_ROM_PTR(&take_missing_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t font_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__font, font_module);
