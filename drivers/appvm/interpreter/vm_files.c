// Hands `import` and `open` to modules/_files.py, which can only ask the firmware.
#include "py/builtin.h"
#include "py/lexer.h"
#include "py/runtime.h"

#include "vm.h"

mp_obj_t __real_mp_module_get_builtin(qstr name, bool is_last_resort);

static mp_obj_t call_files(qstr function, mp_obj_t argument) {
    return mp_call_function_1(vm_function(MP_QSTR__files, function), argument);
}

mp_import_stat_t mp_import_stat(const char *path) {
    mp_obj_t kind = call_files(MP_QSTR_kind, mp_obj_new_str_from_cstr(path));
    if (mp_obj_equal(kind, MP_OBJ_NEW_QSTR(MP_QSTR_file))) {
        return MP_IMPORT_STAT_FILE;
    }
    return mp_obj_is_true(kind) ? MP_IMPORT_STAT_DIR : MP_IMPORT_STAT_NO_EXIST;
}

mp_lexer_t *mp_lexer_new_from_file(qstr path) {
    size_t bytes;
    const char *source = mp_obj_str_get_data(call_files(MP_QSTR_source, MP_OBJ_NEW_QSTR(path)), &bytes);
    qstr name = mp_obj_str_get_qstr(call_files(MP_QSTR_inner, MP_OBJ_NEW_QSTR(path)));
    return mp_lexer_new_from_str_len(name, source, bytes, 0);
}

mp_obj_t mp_builtin_open(size_t count, const mp_obj_t *args, mp_map_t *keywords) {
    // The keywords follow the other arguments, as this is only ever called through its object.
    return mp_call_function_n_kw(vm_function(MP_QSTR__open, MP_QSTR_open), count, keywords->used, args);
}
MP_DEFINE_CONST_FUN_OBJ_KW(mp_builtin_open_obj, 1, mp_builtin_open);

mp_obj_t __wrap_mp_module_get_builtin(qstr name, bool is_last_resort) {
    mp_obj_t module = __real_mp_module_get_builtin(name, is_last_resort);
    if (module == MP_OBJ_NULL && is_last_resort) {
        call_files(MP_QSTR_refuse_import, MP_OBJ_NEW_QSTR(name));
    }
    return module;
}
