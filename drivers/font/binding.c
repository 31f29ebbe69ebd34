// The module _font, which only the Tab5 has. typings/_font.pyi describes it.
#include "lvgl_font.h"
#include "py/runtime.h"

static mp_obj_t init(mp_obj_t font_in, mp_obj_t packed_in) {
    mp_buffer_info_t font, packed;
    mp_get_buffer_raise(font_in, &font, MP_BUFFER_WRITE);
    mp_get_buffer_raise(packed_in, &packed, MP_BUFFER_READ);
    if (font.len != sizeof(lv_font_t)) {
        mp_raise_ValueError(MP_ERROR_TEXT("not the memory of an lv.font_t"));
    }
    lvgl_font_init(font.buf, packed.buf);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(init_obj, init);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__font) },
    { MP_ROM_QSTR(MP_QSTR_init), MP_ROM_PTR(&init_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t font_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__font, font_module);
