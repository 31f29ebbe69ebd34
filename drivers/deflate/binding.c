// The module _deflate. typings/_deflate.pyi describes it.
#include "core/deflate.h"
#include "py/runtime.h"

static mp_obj_t compress(mp_obj_t data_in) {
    mp_buffer_info_t data;
    mp_get_buffer_raise(data_in, &data, MP_BUFFER_READ);
    deflate_work_t *work = m_new_obj(deflate_work_t);
    vstr_t out;
    vstr_init_len(&out, deflate_plan(work, data.buf, data.len));
    deflate_write(work, data.buf, data.len, (uint8_t *)out.buf);
    m_del_obj(deflate_work_t, work);
    return mp_obj_new_bytes_from_vstr(&out);
}
static MP_DEFINE_CONST_FUN_OBJ_1(compress_obj, compress);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__deflate) },
    { MP_ROM_QSTR(MP_QSTR_compress), MP_ROM_PTR(&compress_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t deflate_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__deflate, deflate_module);
