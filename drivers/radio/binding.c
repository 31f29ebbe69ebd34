// The module _radio. typings/_radio.pyi describes it.
#include "common/binding.h"
#include "radio/link.h"

static mp_obj_t link_up(void) {
    BINDING_CHECK_UNLOCKED(radio_link_up());
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(link_up_obj, link_up);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__radio) },
    { MP_ROM_QSTR(MP_QSTR_link_up), MP_ROM_PTR(&link_up_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t radio_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__radio, radio_module);
