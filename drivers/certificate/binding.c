// The module _certificate. typings/_certificate.pyi describes it.
#include "certificate/core/certificate.h"
#include "common/binding.h"

static mp_buffer_info_t bytes_of(mp_obj_t object) {
    mp_buffer_info_t buffer;
    mp_get_buffer_raise(object, &buffer, MP_BUFFER_READ);
    return buffer;
}

static mp_obj_t make_key(void) {
    uint8_t out[CERTIFICATE_MAX_BYTES];
    int size;
    BINDING_CHECK_UNLOCKED(size = certificate_make_key(out));
    return mp_obj_new_bytes(out, size);
}
static MP_DEFINE_CONST_FUN_OBJ_0(make_key_obj, make_key);

static mp_obj_t make_authority(mp_obj_t key_object) {
    mp_buffer_info_t key = bytes_of(key_object);
    uint8_t out[CERTIFICATE_MAX_BYTES];
    int size;
    BINDING_CHECK_UNLOCKED(size = certificate_make_authority(key.buf, key.len, out));
    return mp_obj_new_bytes(out, size);
}
static MP_DEFINE_CONST_FUN_OBJ_1(make_authority_obj, make_authority);

static mp_obj_t make_server(mp_obj_t key_object, mp_obj_t address_object) {
    mp_buffer_info_t key = bytes_of(key_object), address = bytes_of(address_object);
    if (address.len != CERTIFICATE_ADDRESS_BYTES) {
        mp_raise_ValueError(MP_ERROR_TEXT("not an IPv4 address"));
    }
    uint8_t out[CERTIFICATE_MAX_BYTES];
    int size;
    BINDING_CHECK_UNLOCKED(size = certificate_make_server(key.buf, key.len, address.buf, out));
    return mp_obj_new_bytes(out, size);
}
static MP_DEFINE_CONST_FUN_OBJ_2(make_server_obj, make_server);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__certificate) },
    { MP_ROM_QSTR(MP_QSTR_make_key), MP_ROM_PTR(&make_key_obj) },
    { MP_ROM_QSTR(MP_QSTR_make_authority), MP_ROM_PTR(&make_authority_obj) },
    { MP_ROM_QSTR(MP_QSTR_make_server), MP_ROM_PTR(&make_server_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t certificate_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__certificate, certificate_module);
