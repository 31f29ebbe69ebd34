#pragma once

#include "py/obj.h"

#include "../core/link.h"

// The only symbol that stays visible, as appvm_main_0 or appvm_main_1.
void vm_main(appvm_link_t *link);

// A function of a built-in module, which it imports if need be.
mp_obj_t vm_function(qstr module, qstr name);

void vm_host_connect(appvm_link_t *link);
// Reports the end of the run: a crash, unless `exception` is MP_OBJ_NULL.
__attribute__((noreturn)) void vm_host_end(mp_obj_t exception);
