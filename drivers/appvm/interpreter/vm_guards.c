// Closes the ways by which ordinary Python reaches past its heap and stack in MicroPython.
#include "py/cstack.h"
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
