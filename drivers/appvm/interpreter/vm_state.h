// Comes before every C file of the interpreter. It moves MicroPython's one global to each VM's own
// memory, so that all VMs run the same code.
#pragma once

#include <stdarg.h> // MicroPython's headers declare more once they have seen it.

#include "py/mpstate.h"

#include "../core/link.h"

#define VM_LINE_BYTES 1024

// All that a VM changes, besides its heap and its stack.
typedef struct {
    mp_state_ctx_t micropython;
    appvm_link_t *link;
    uint32_t random;
    uint32_t brace_levels, lambda_levels; // A bit for each depth of brackets in the source being read.
    bool keeps_order; // Of the keys of each new dict.
    bool is_ending;
    size_t report_bytes;
    size_t line_bytes;
    char line[VM_LINE_BYTES];
} vm_t;

extern __thread vm_t *vm __attribute__((tls_model("local-exec")));

// Allows __func__ outside a function. Any earlier, it would switch off the checks of the stack.
#pragma GCC system_header

// A constant table cannot point to a VM's own state. One that tries gets the global, which the
// Makefile renames, so that the firmware does not link unless that table has been left out.
#define mp_state_ctx (*__builtin_choose_expr(sizeof(__func__) > 1, &vm->micropython, &mp_state_ctx))
