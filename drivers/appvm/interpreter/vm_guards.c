// Closes the ways by which ordinary Python reaches past its heap and stack in MicroPython.
#include "py/builtin.h"
#include "py/cstack.h"
#include "py/lexer.h"
#include "py/runtime.h"

#include "vm.h"

size_t __real_mp_binary_get_size(char struct_type, char code, size_t *alignment);
void __real_mp_seq_multiply(const void *items, size_t item_bytes, size_t count, size_t times, void *out);

// `struct` sizes its whole format before it reads or writes. These three codes are raw pointers.
size_t __wrap_mp_binary_get_size(char struct_type, char code, size_t *alignment) {
    if (code == 'O' || code == 'P' || code == 'S') {
        mp_raise_ValueError(MP_ERROR_TEXT("bad typecode"));
    }
    return __real_mp_binary_get_size(struct_type, code, alignment);
}

// In `[0] * n` the size can wrap around, so that a small block is allocated and then overrun.
void __wrap_mp_seq_multiply(const void *items, size_t item_bytes, size_t count, size_t times, void *out) {
    if (count && times > APPVM_HEAP_BYTES / item_bytes / count) {
        mp_raise_type(&mp_type_MemoryError);
    }
    __real_mp_seq_multiply(items, item_bytes, count, times, out);
}

// The compiler, `re`, and comparing or hashing nested values all recurse without looking at the
// stack. GCC calls this on entry to each function of those files.
void __cyg_profile_func_enter(void *function, void *caller) {
    mp_cstack_check();
}

void __cyg_profile_func_exit(void *function, void *caller) {
}

// There are no files, so only built-in and frozen modules can be imported.

static __attribute__((noreturn)) void refuse_files(void) {
    mp_raise_msg(&mp_type_OSError, MP_ERROR_TEXT("an app has no files: use claw.state"));
}

mp_import_stat_t mp_import_stat(const char *path) {
    return MP_IMPORT_STAT_NO_EXIST;
}

mp_lexer_t *mp_lexer_new_from_file(qstr path) {
    refuse_files();
}

mp_obj_t mp_builtin_open(size_t count, const mp_obj_t *args, mp_map_t *keywords) {
    refuse_files();
}
MP_DEFINE_CONST_FUN_OBJ_KW(mp_builtin_open_obj, 1, mp_builtin_open);
