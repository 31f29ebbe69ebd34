// The VM's end of the mailbox: calls from the module _host, printed text, and the last message.
#include <string.h>

#include "py/bc.h"
#include "py/mphal.h"
#include "py/objexcept.h"
#include "py/objfun.h"
#include "py/runtime.h"

#include "vm.h"

#define TICKS_MASK ((1 << 30) - 1)
#define MAX_TRACEBACK_FRAMES 8

static size_t send(char kind, const char *data, size_t bytes) {
    vm->link->mailbox[0] = kind;
    memcpy(vm->link->mailbox + 1, data, bytes);
    return vm->link->exchange(vm->link, 1 + bytes);
}

static void flush_line(void) {
    if (vm->line_bytes) {
        send(APPVM_PRINT, vm->line, vm->line_bytes);
        vm->line_bytes = 0;
    }
}

void mp_hal_stdout_tx_strn_cooked(const char *text, size_t bytes) {
    for (size_t i = 0; i < bytes && !vm->is_ending; i++) {
        // A long line is cut where a character starts, as none has more than four bytes.
        if (vm->line_bytes == VM_LINE_BYTES || (vm->line_bytes > VM_LINE_BYTES - 4 && !UTF8_IS_CONT(text[i]))) {
            flush_line();
        }
        vm->line[vm->line_bytes++] = text[i];
        if (text[i] == '\n') {
            flush_line();
        }
    }
}

// Writes straight to the mailbox, since the heap may be full.
static void add_to_report(void *unused, const char *text, size_t bytes) {
    bytes = MIN(bytes, APPVM_MAILBOX_BYTES - vm->report_bytes);
    memcpy(vm->link->mailbox + vm->report_bytes, text, bytes);
    vm->report_bytes += bytes;
}

static void describe(mp_obj_t exception, bool with_message) {
    const mp_print_t report = { NULL, add_to_report };
    size_t count, *frames; // Innermost first, each as its file, line and function.
    mp_obj_exception_get_traceback(exception, &count, &frames);
    for (size_t i = MIN(count, 3 * MAX_TRACEBACK_FRAMES); i >= 3; i -= 3) {
        qstr file = frames[i - 3], function = frames[i - 1];
        mp_printf(&report, "  File \"%q\", line %d", file, (int)frames[i - 2]);
        mp_printf(&report, function == MP_QSTRnull ? "\n" : ", in %q\n", function);
    }
    if (with_message) {
        mp_obj_print_helper(&report, exception, PRINT_EXC);
    } else {
        mp_print_str(&report, mp_obj_get_type_str(exception));
    }
}

// As one frame of a traceback. It allocates nothing, and the app goes on as it was.
void vm_tell_place(const mp_code_state_t *state) {
    vm->link->is_place_wanted = false;
    if (vm->is_ending) {
        return;
    }
    // After a function's sizes come its name, those of its arguments, and then its table of lines.
    const byte *at = state->fun_bc->bytecode;
    MP_BC_PRELUDE_SIG_DECODE(at);
    MP_BC_PRELUDE_SIZE_DECODE(at);
    const byte *table_end = at + n_info;
    for (size_t names = 1 + n_pos_args + n_kwonly_args; names; names--) {
        at = mp_decode_uint_skip(at);
    }
    int number = mp_bytecode_get_source_line(at, table_end, state->ip - (table_end + n_cell));
    qstr file = state->fun_bc->context->constants.qstr_table[0];
    vm->report_bytes = 1;
    mp_printf(&(mp_print_t){ NULL, add_to_report }, "  File \"%q\", line %d\n", file, number);
    vm->link->mailbox[0] = APPVM_PLACE;
    vm->link->exchange(vm->link, vm->report_bytes);
}

void vm_host_end(mp_obj_t exception) {
    flush_line();
    bool is_first_try = !vm->is_ending;
    vm->is_ending = true;
    vm->report_bytes = 1;
    if (exception != MP_OBJ_NULL) {
        describe(exception, is_first_try);
    }
    vm->link->mailbox[0] = exception == MP_OBJ_NULL ? APPVM_FINISHED : APPVM_CRASHED;
    for (;;) {
        vm->link->exchange(vm->link, vm->report_bytes);
    }
}

static mp_obj_t ask(char kind, mp_obj_t message) {
    size_t bytes;
    const char *data = mp_obj_str_get_data(message, &bytes);
    if (vm->is_ending) {
        mp_raise_msg(&mp_type_RuntimeError, MP_ERROR_TEXT("the app has ended"));
    }
    flush_line();
    // The firmware refuses a message well short of this size, so none is used in part.
    size_t reply_bytes = send(kind, data, MIN(bytes, APPVM_MAILBOX_BYTES - 1));
    return mp_obj_new_bytes((const byte *)vm->link->mailbox, reply_bytes);
}

static mp_obj_t call(mp_obj_t message) {
    return ask(APPVM_CALL, message);
}
static MP_DEFINE_CONST_FUN_OBJ_1(call_obj, call);

static mp_obj_t read_own(mp_obj_t request) {
    return ask(APPVM_READ, request);
}
static MP_DEFINE_CONST_FUN_OBJ_1(read_obj, read_own);

static mp_obj_t ticks_ms(void) {
    return MP_OBJ_NEW_SMALL_INT(vm->link->ticks_ms() & TICKS_MASK);
}
static MP_DEFINE_CONST_FUN_OBJ_0(ticks_ms_obj, ticks_ms);

// Python cannot see a signature here, and a TypeError from trying could come from deeper down.
static mp_obj_t takes_one_argument(mp_obj_t function) {
    if (!mp_obj_is_type(function, &mp_type_fun_bc)) {
        return mp_obj_new_bool(mp_obj_is_callable(function));
    }
    const byte *prelude = ((mp_obj_fun_bc_t *)MP_OBJ_TO_PTR(function))->bytecode;
    MP_BC_PRELUDE_SIG_DECODE(prelude);
    bool has_room = n_pos_args > 0 || (scope_flags & MP_SCOPE_FLAG_VARARGS);
    return mp_obj_new_bool(has_room && n_pos_args - n_def_pos_args <= 1);
}
static MP_DEFINE_CONST_FUN_OBJ_1(takes_one_argument_obj, takes_one_argument);

static mp_obj_t modules(void) {
    return MP_OBJ_FROM_PTR(&MP_STATE_VM(mp_loaded_modules_dict));
}
static MP_DEFINE_CONST_FUN_OBJ_0(modules_obj, modules);

// Gives what held before.
static mp_obj_t keep_order(mp_obj_t is_wanted) {
    bool was_kept = vm->keeps_order;
    vm->keeps_order = is_wanted == mp_const_true;
    return mp_obj_new_bool(was_kept);
}
static MP_DEFINE_CONST_FUN_OBJ_1(keep_order_obj, keep_order);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__host) },
    { MP_ROM_QSTR(MP_QSTR_call), MP_ROM_PTR(&call_obj) },
    { MP_ROM_QSTR(MP_QSTR_keep_order), MP_ROM_PTR(&keep_order_obj) },
    { MP_ROM_QSTR(MP_QSTR_modules), MP_ROM_PTR(&modules_obj) },
    { MP_ROM_QSTR(MP_QSTR_read), MP_ROM_PTR(&read_obj) },
    { MP_ROM_QSTR(MP_QSTR_takes_one_argument), MP_ROM_PTR(&takes_one_argument_obj) },
    { MP_ROM_QSTR(MP_QSTR_ticks_ms), MP_ROM_PTR(&ticks_ms_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t vm_host_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__host, vm_host_module);
