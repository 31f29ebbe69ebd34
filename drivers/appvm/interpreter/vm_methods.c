// Hands to modules/_methods.py what Python's own types can do and MicroPython's cannot.
#include "py/runtime.h"

#include "vm.h"

void __real_mp_load_method(mp_obj_t base, qstr name, mp_obj_t *out);
mp_obj_t __real_mp_obj_subscr(mp_obj_t base, mp_obj_t index, mp_obj_t value);
mp_obj_t __real_mp_obj_int_binary_op(mp_binary_op_t op, mp_obj_t number, mp_obj_t other);

static mp_obj_t call_helper(qstr name, mp_obj_t first, mp_obj_t second) {
    return mp_call_function_2(vm_function(MP_QSTR__methods, name), first, second);
}

void __wrap_mp_load_method(mp_obj_t base, qstr name, mp_obj_t *out) {
    bool is_wanting = name == MP_QSTR_sort && mp_obj_is_type(base, &mp_type_list);
    if (mp_obj_is_str(base) || mp_obj_is_int(base) || mp_obj_is_float(base) || mp_obj_is_type(base, &mp_type_array)) {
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

mp_obj_t __wrap_mp_obj_subscr(mp_obj_t base, mp_obj_t index, mp_obj_t value) {
    if (mp_obj_is_small_int(index)) {
        return __real_mp_obj_subscr(base, index, value);
    }
    if (value == MP_OBJ_SENTINEL && mp_obj_is_type(base, &mp_type_type)) {
        return base; // As in list[int].
    }
    if (value == MP_OBJ_SENTINEL && mp_obj_is_type(index, &mp_type_slice)
        && ((mp_obj_slice_t *)MP_OBJ_TO_PTR(index))->step != mp_const_none
        && (mp_obj_is_str(base) || mp_obj_is_type(base, &mp_type_tuple))) {
        return call_helper(MP_QSTR_stepped, base, index); // As in text[::-1].
    }
    return __real_mp_obj_subscr(base, vm_plain_index(base, index), value);
}

// As in array("h", [0]) * 100. Arithmetic on small numbers does not come this way.
mp_obj_t __wrap_mp_obj_int_binary_op(mp_binary_op_t op, mp_obj_t number, mp_obj_t other) {
    if ((op == MP_BINARY_OP_MULTIPLY || op == MP_BINARY_OP_REVERSE_MULTIPLY)
        && (mp_obj_is_type(other, &mp_type_array) || mp_obj_is_type(other, &mp_type_bytearray))) {
        return call_helper(MP_QSTR_repeated, other, number);
    }
    return __real_mp_obj_int_binary_op(op, number, other);
}

// The Makefile has each new dict begin here. One that keeps its order is searched from end to end.
void vm_dict_init(mp_map_t *map, size_t room) {
    mp_map_init(map, room);
    map->is_ordered = vm->keeps_order;
}
