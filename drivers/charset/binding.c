// The module _charset. typings/_charset.pyi describes it.
#include "common/binding.h"
#include "core/charset.h"

static mp_obj_t decode(size_t count, const mp_obj_t *args) {
    (void)count;
    charset_kind_t kind = binding_int(args[0], 0, CHARSET_KINDS - 1);
    mp_buffer_info_t table, data;
    mp_get_buffer_raise(args[1], &table, MP_BUFFER_READ);
    mp_get_buffer_raise(args[2], &data, MP_BUFFER_READ);
    if (table.len != charset_table_size(kind)) {
        mp_raise_ValueError(MP_ERROR_TEXT("the table has the wrong size"));
    }
    vstr_t out;
    vstr_init(&out, CHARSET_MAX_GROWTH * data.len + 1);
    charset_result_t result = charset_decode(kind, table.buf, data.buf, data.len, mp_obj_is_true(args[3]), (uint8_t *)out.buf);
    out.len = result.written;
    mp_obj_t items[] = { mp_obj_new_bytes_from_vstr(&out), MP_OBJ_NEW_SMALL_INT(result.read), MP_OBJ_NEW_SMALL_INT(result.invalid) };
    return mp_obj_new_tuple(MP_ARRAY_SIZE(items), items);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(decode_obj, 4, 4, decode);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__charset) },
    { MP_ROM_QSTR(MP_QSTR_decode), MP_ROM_PTR(&decode_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t charset_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__charset, charset_module);
