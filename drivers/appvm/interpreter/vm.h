#pragma once

#include "py/obj.h"

// A function of a built-in module, which it imports if need be.
mp_obj_t vm_function(qstr module, qstr name);

// An index or a slice whose use runs no Python.
mp_obj_t vm_plain_index(mp_obj_t sequence, mp_obj_t index);

// Reports the end of the run: a crash, unless `exception` is MP_OBJ_NULL.
__attribute__((noreturn)) void vm_host_end(mp_obj_t exception);
