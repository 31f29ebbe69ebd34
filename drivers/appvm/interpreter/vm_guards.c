// Closes the ways by which ordinary Python reaches past its heap and stack in MicroPython.
#include "py/cstack.h"
#include "py/objtype.h"
#include "py/runtime.h"

#include "vm.h"

size_t __real_mp_binary_get_size(char struct_type, char code, size_t *alignment);
void __real_mp_seq_multiply(const void *items, size_t item_bytes, size_t count, size_t times, void *out);
mp_obj_t __real_mp_obj_len_maybe(mp_obj_t items);
void __real_mp_binary_set_val_array(char code, void *items, size_t index, mp_obj_t value);

// `struct` and `array` size their codes before they read or write. These three codes are raw pointers.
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

// An array is made as long as its source says, and filled without a check. Only these two cannot
// say less than they give. Without a length, each caller grows as it goes.
mp_obj_t __wrap_mp_obj_len_maybe(mp_obj_t items) {
    bool is_honest = mp_obj_is_type(items, &mp_type_list) || mp_obj_is_type(items, &mp_type_tuple);
    return is_honest ? __real_mp_obj_len_maybe(items) : MP_OBJ_NULL;
}

static bool can_run_python(mp_obj_t value) {
    return mp_obj_is_instance_type(mp_obj_get_type(value));
}

// An object's own __int__ could move the array after `items` was taken from it.
void __wrap_mp_binary_set_val_array(char code, void *items, size_t index, mp_obj_t value) {
    if (can_run_python(value)) {
        mp_raise_TypeError(MP_ERROR_TEXT("an array holds only plain numbers"));
    }
    __real_mp_binary_set_val_array(code, items, index, value);
}

static mp_obj_t plain_number(mp_obj_t value) {
    return can_run_python(value) ? mp_obj_new_int(mp_obj_get_int(value)) : value;
}

// It could also shorten a sequence after the length was taken, so it gets its turn before that.
mp_obj_t vm_plain_index(mp_obj_t sequence, mp_obj_t index) {
    const mp_obj_type_t *type = mp_obj_get_type(sequence);
    if (type != &mp_type_list && type != &mp_type_array && type != &mp_type_bytearray) {
        return index;
    }
    if (!mp_obj_is_type(index, &mp_type_slice)) {
        return plain_number(index);
    }
    const mp_obj_slice_t *slice = MP_OBJ_TO_PTR(index);
    if (can_run_python(slice->start) || can_run_python(slice->stop) || can_run_python(slice->step)) {
        return mp_obj_new_slice(plain_number(slice->start), plain_number(slice->stop), plain_number(slice->step));
    }
    return index;
}

// The compiler, `re`, and comparing or hashing nested values all recurse without looking at the
// stack. GCC calls this on entry to each function of those files.
void __cyg_profile_func_enter(void *function, void *caller) {
    mp_cstack_check();
}

void __cyg_profile_func_exit(void *function, void *caller) {
}
