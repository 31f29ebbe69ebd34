// Hands to modules/_methods.py what Python's own types can do and MicroPython's cannot.
#include "py/runtime.h"

#include "vm.h"

void __real_mp_load_method(mp_obj_t base, qstr name, mp_obj_t *out);
mp_obj_t __real_mp_obj_subscr(mp_obj_t base, mp_obj_t index, mp_obj_t value);

static mp_obj_t call_helper(qstr name, mp_obj_t first, mp_obj_t second) {
    return mp_call_function_2(vm_function(MP_QSTR__methods, name), first, second);
}

void __wrap_mp_load_method(mp_obj_t base, qstr name, mp_obj_t *out) {
    bool is_wanting = name == MP_QSTR_sort && mp_obj_is_type(base, &mp_type_list);
    if (mp_obj_is_str(base) || mp_obj_is_int(base) || mp_obj_is_float(base)) {
        mp_load_method_maybe(base, name, out);
        if (out[0] != MP_OBJ_NULL) {
            return;
        }
        is_wanting = true;
    }
    mp_obj_t method = is_wanting ? call_helper(MP_QSTR_find, base, MP_OBJ_NEW_QSTR(name)) : mp_const_none;
    if (method == mp_const_none) {
        __real_mp_load_method(base, name, out);
    } else {
        out[0] = method;
        out[1] = base;
    }
}

// As in text[::-1].
mp_obj_t __wrap_mp_obj_subscr(mp_obj_t base, mp_obj_t index, mp_obj_t value) {
    if (value == MP_OBJ_SENTINEL && mp_obj_is_type(index, &mp_type_slice)
        && ((mp_obj_slice_t *)MP_OBJ_TO_PTR(index))->step != mp_const_none
        && (mp_obj_is_str(base) || mp_obj_is_type(base, &mp_type_tuple))) {
        return call_helper(MP_QSTR_stepped, base, index);
    }
    return __real_mp_obj_subscr(base, index, value);
}
