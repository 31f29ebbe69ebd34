// An app VM computes, and does nothing else. Features are listed one by one over the core level,
// so that a newer MicroPython cannot switch on a module that reaches outside.
#pragma once

#include <alloca.h>
#include <stdint.h>

#define MICROPY_CONFIG_ROM_LEVEL (MICROPY_CONFIG_ROM_LEVEL_CORE_FEATURES)
#define MICROPY_HW_BOARD_NAME "tabclaw app"
#define MICROPY_HW_MCU_NAME "appvm"

#define MICROPY_ENABLE_GC (1)
#define MICROPY_STACK_CHECK (1)
#define MICROPY_STACK_CHECK_MARGIN (8 * 1024)
#define MICROPY_NLR_SETJMP (1) // Unlike the assembly versions, it keeps floating-point registers.
#define MICROPY_USE_INTERNAL_PRINTF (0)
#define MICROPY_USE_INTERNAL_ERRNO (1)
#define MICROPY_FLOAT_IMPL (MICROPY_FLOAT_IMPL_FLOAT)
#define MICROPY_FLOAT_USE_NATIVE_FLT16 (0)
#define MICROPY_LONGINT_IMPL (MICROPY_LONGINT_IMPL_MPZ)
#define MPZ_DIG_SIZE (16) // As the freezer assumes.
#define MICROPY_OPT_LOAD_ATTR_FAST_PATH (1)
#define MICROPY_OPT_MAP_LOOKUP_CACHE (1)

// A crash must name its line, even when the heap is full.
#define MICROPY_ENABLE_SOURCE_LINE (1)
#define MICROPY_ERROR_REPORTING (MICROPY_ERROR_REPORTING_DETAILED)
#define MICROPY_ENABLE_EMERGENCY_EXCEPTION_BUF (1)
#define MICROPY_EMERGENCY_EXCEPTION_BUF_SIZE (512)

// So must an app that is stuck in a loop.
struct _mp_code_state_t;
void vm_tell_place(const struct _mp_code_state_t *state);
#define MICROPY_VM_HOOK_LOOP                                                      \
    if (atomic_load_explicit(&vm->link->is_place_wanted, memory_order_relaxed)) { \
        vm_tell_place(code_state);                                                \
    }

// The language, as people and models write it.
#define MICROPY_CAN_OVERRIDE_BUILTINS (1)
#define MICROPY_PY_FSTRINGS (1)
#define MICROPY_PY_DESCRIPTORS (1)
#define MICROPY_PY_DELATTR_SETATTR (1)
#define MICROPY_PY_FUNCTION_ATTRS (1)
#define MICROPY_PY_ALL_SPECIAL_METHODS (1)
#define MICROPY_PY_REVERSE_SPECIAL_METHODS (1)
#define MICROPY_PY_BUILTINS_BYTES_HEX (1)
#define MICROPY_PY_BUILTINS_FROZENSET (1)
#define MICROPY_PY_BUILTINS_NEXT2 (1)
#define MICROPY_PY_BUILTINS_NOTIMPLEMENTED (1)
#define MICROPY_PY_BUILTINS_POW3 (1)
#define MICROPY_PY_BUILTINS_ROUND_INT (1)
#define MICROPY_PY_BUILTINS_SLICE_ATTRS (1)
#define MICROPY_PY_BUILTINS_STR_PARTITION (1)
#define MICROPY_PY_BUILTINS_STR_SPLITLINES (1)
#define MICROPY_PY_BUILTINS_STR_UNICODE (1)
#define MICROPY_PY_ARRAY_SLICE_ASSIGN (1)

#define MICROPY_PY_ARRAY (1) // With the checks of vm_guards.c.
#define MICROPY_PY_BINASCII (1)
#define MICROPY_PY_BINASCII_CRC32 (1)
#define MICROPY_PY_COLLECTIONS_DEQUE (1)
#define MICROPY_PY_COLLECTIONS_DEQUE_ITER (1)
#define MICROPY_PY_COLLECTIONS_DEQUE_SUBSCR (1)
#define MICROPY_PY_COLLECTIONS_ORDEREDDICT (1)
#define MICROPY_PY_COLLECTIONS_NAMEDTUPLE__ASDICT (1)
#define MICROPY_PY_DEFLATE (1) // Only for crc32: the module itself is not built.
#define MICROPY_PY_HASHLIB (1)
#define MICROPY_PY_JSON (1)
#define MICROPY_PY_MATH_CONSTANTS (1)
#define MICROPY_PY_MATH_FACTORIAL (1)
#define MICROPY_PY_MATH_ISCLOSE (1)
#define MICROPY_PY_MATH_SPECIAL_FUNCTIONS (1)
#define MICROPY_PY_RE (1)
#define MICROPY_PY_RE_MATCH_SPAN_START_END (1)
#define MICROPY_PY_RE_SUB (1)

// Each of these can turn a number into a pointer, or keep a pointer to memory that has moved.
#define MICROPY_PY_BUILTINS_MEMORYVIEW (0)
#define MICROPY_PY_MICROPYTHON (0)
#define MICROPY_PY_STRUCT_UNSAFE_TYPECODES (0)
#define MICROPY_PY_BUILTINS_COMPLEX (0) // Only to save room.

// Files in modules/ take the places of these.
#define MICROPY_PY_SYS_ARGV (0)
#define MICROPY_PY_SYS_MODULES (0)
#define MICROPY_PY_TIME (0)

typedef intptr_t mp_int_t;
typedef uintptr_t mp_uint_t;
typedef long mp_off_t;
