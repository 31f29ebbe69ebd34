// The VM's end of the mailbox: calls from the module _host, printed text, and the last message.
#include <string.h>

#include "py/bc.h"
#include "py/mphal.h"
#include "py/objexcept.h"
#include "py/objfun.h"
#include "py/runtime.h"

#include "vm.h"

#define LINE_BYTES 1024
#define TICKS_MASK ((1 << 30) - 1)
#define MAX_TRACEBACK_FRAMES 8

static appvm_link_t *link;
static char line[LINE_BYTES];
static size_t line_bytes;
static size_t report_bytes;
static bool is_ending;

void vm_host_connect(appvm_link_t *new_link) {
    link = new_link;
    line_bytes = 0;
    is_ending = false;
}

static size_t send(char kind, const char *data, size_t bytes) {
    link->mailbox[0] = kind;
    memcpy(link->mailbox + 1, data, bytes);
    return link->exchange(link, 1 + bytes);
}

static void flush_line(void) {
    if (line_bytes) {
        send(APPVM_PRINT, line, line_bytes);
        line_bytes = 0;
    }
}

void mp_hal_stdout_tx_strn_cooked(const char *text, size_t bytes) {
    for (size_t i = 0; i < bytes && !is_ending; i++) {
        // A long line is cut where a character starts, as none has more than four bytes.
        if (line_bytes == LINE_BYTES || (line_bytes > LINE_BYTES - 4 && !UTF8_IS_CONT(text[i]))) {
            flush_line();
        }
        line[line_bytes++] = text[i];
        if (text[i] == '\n') {
            flush_line();
        }
    }
}

// Writes straight to the mailbox, since the heap may be full.
static void add_to_report(void *unused, const char *text, size_t bytes) {
    bytes = MIN(bytes, APPVM_MAILBOX_BYTES - report_bytes);
    memcpy(link->mailbox + report_bytes, text, bytes);
    report_bytes += bytes;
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

void vm_host_end(mp_obj_t exception) {
    flush_line();
    bool is_first_try = !is_ending;
    is_ending = true;
    report_bytes = 1;
    if (exception != MP_OBJ_NULL) {
        describe(exception, is_first_try);
    }
    link->mailbox[0] = exception == MP_OBJ_NULL ? APPVM_FINISHED : APPVM_CRASHED;
    for (;;) {
        link->exchange(link, report_bytes);
    }
}

static mp_obj_t ask(char kind, mp_obj_t message) {
    size_t bytes;
    const char *data = mp_obj_str_get_data(message, &bytes);
    if (is_ending) {
        mp_raise_msg(&mp_type_RuntimeError, MP_ERROR_TEXT("the app has ended"));
    }
    flush_line();
    // The firmware refuses a message well short of this size, so none is used in part.
    size_t reply_bytes = send(kind, data, MIN(bytes, APPVM_MAILBOX_BYTES - 1));
    return mp_obj_new_bytes((const byte *)link->mailbox, reply_bytes);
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
    return MP_OBJ_NEW_SMALL_INT(link->ticks_ms() & TICKS_MASK);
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

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__host) },
    { MP_ROM_QSTR(MP_QSTR_call), MP_ROM_PTR(&call_obj) },
    { MP_ROM_QSTR(MP_QSTR_read), MP_ROM_PTR(&read_obj) },
    { MP_ROM_QSTR(MP_QSTR_takes_one_argument), MP_ROM_PTR(&takes_one_argument_obj) },
    { MP_ROM_QSTR(MP_QSTR_ticks_ms), MP_ROM_PTR(&ticks_ms_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t vm_host_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__host, vm_host_module);
