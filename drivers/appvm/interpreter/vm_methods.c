// Hands to modules/_methods.py what Python's own types can do and MicroPython's cannot.
#include "py/objtype.h"
#include "py/runtime.h"

#include "vm.h"

void __real_mp_load_method(mp_obj_t base, qstr name, mp_obj_t *out);
mp_obj_t __real_mp_obj_subscr(mp_obj_t base, mp_obj_t index, mp_obj_t value);
mp_obj_t __real_mp_obj_int_binary_op(mp_binary_op_t op, mp_obj_t number, mp_obj_t other);
mp_obj_t __real_mp_call_method_n_kw(size_t count, size_t keywords, const mp_obj_t *args);
mp_obj_t __real_mp_obj_len(mp_obj_t items);
extern const mp_obj_fun_builtin_var_t str_split_obj, str_rsplit_obj;

static mp_obj_t call_helper(qstr name, mp_obj_t first, mp_obj_t second) {
    return mp_call_function_2(vm_function(MP_QSTR__methods, name), first, second);
}

// As in {day:%d %B} and {price:,.2f}.
static bool has_rare_format(mp_obj_t template) {
    size_t bytes;
    const char *text = mp_obj_str_get_data(template, &bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((text[i] == '%' && text[i - 1] == ':') || (text[i] == '.' && text[i - 1] == ',')) {
            return true;
        }
    }
    return false;
}

// Whether MicroPython has this method, but not as Python has it.
static bool falls_short(mp_obj_t base, qstr name) {
    return (name == MP_QSTR_sort && mp_obj_is_type(base, &mp_type_list))
           || (name == MP_QSTR_extend && mp_obj_is_type(base, &mp_type_array))
           || (name == MP_QSTR_fromkeys && base == MP_OBJ_FROM_PTR(&mp_type_dict))
           || (name == MP_QSTR_format && mp_obj_is_str(base) && has_rare_format(base));
}

void __wrap_mp_load_method(mp_obj_t base, qstr name, mp_obj_t *out) {
    bool is_wanting = falls_short(base, name);
    if (!is_wanting
        && (mp_obj_is_str(base) || mp_obj_is_int(base) || mp_obj_is_float(base) || mp_obj_is_type(base, &mp_type_array))) {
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

// As in text.split(maxsplit=1). `args` has the method, its object, and then the arguments.
mp_obj_t __wrap_mp_call_method_n_kw(size_t count, size_t keywords, const mp_obj_t *args) {
    if (keywords && args[1] != MP_OBJ_NULL
        && (args[0] == MP_OBJ_FROM_PTR(&str_split_obj) || args[0] == MP_OBJ_FROM_PTR(&str_rsplit_obj))) {
        return mp_call_function_n_kw(vm_function(MP_QSTR__methods, MP_QSTR_split), count + 2, keywords, args);
    }
    return __real_mp_call_method_n_kw(count, keywords, args);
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

// As in len(scores.keys()).
mp_obj_t __wrap_mp_obj_len(mp_obj_t items) {
    const mp_obj_type_t *type = mp_obj_get_type(items);
    if (type->name == MP_QSTR_dict_view && !mp_obj_is_instance_type(type)) {
        items = mp_call_function_1(MP_OBJ_FROM_PTR(&mp_type_list), items);
    }
    return __real_mp_obj_len(items);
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

// It also has a dict take its pairs from here. MicroPython would read a Counter's keys as pairs.
mp_obj_t vm_dict_source(mp_obj_t source, mp_obj_iter_buf_t *buffer) {
    const mp_obj_type_t *type = mp_obj_get_type(source);
    if (mp_obj_is_instance_type(type) && mp_obj_is_subclass_fast(MP_OBJ_FROM_PTR(type), MP_OBJ_FROM_PTR(&mp_type_dict))) {
        source = mp_call_function_0(mp_load_attr(source, MP_QSTR_items));
    }
    return mp_getiter(source, buffer);
}
