// The module _chance, under modules/random.py. MicroPython's own keeps its state in globals.
#include "py/runtime.h"

// A counter, mixed as in the finaliser of MurmurHash3.
static uint32_t next(void) {
    uint32_t bits = vm->random += 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return bits ^ bits >> 16;
}

static mp_obj_t seed(mp_obj_t number) {
    vm->random = mp_obj_get_int_truncated(number);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(seed_obj, seed);

// Of 24 bits, which is all that a float holds.
static mp_obj_t bits(void) {
    return MP_OBJ_NEW_SMALL_INT(next() >> 8);
}
static MP_DEFINE_CONST_FUN_OBJ_0(bits_obj, bits);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__chance) },
    { MP_ROM_QSTR(MP_QSTR_bits), MP_ROM_PTR(&bits_obj) },
    { MP_ROM_QSTR(MP_QSTR_seed), MP_ROM_PTR(&seed_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t vm_random_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__chance, vm_random_module);
