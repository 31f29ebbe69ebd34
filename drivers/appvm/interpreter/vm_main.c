// One run of an app VM, from a blank interpreter to its last message.
#include <string.h>

#include "py/builtin.h"
#include "py/compile.h"
#include "py/cstack.h"
#include "py/gc.h"
#include "py/runtime.h"
#include "shared/runtime/gchelper.h"

#include "vm.h"

__thread vm_t *vm;

// In place of MicroPython's, which points into the state of one interpreter.
const mp_obj_module_t __wrap_mp_module___main__ = {
    .base = { &mp_type_module },
    .globals = (mp_obj_dict_t *)&mp_const_empty_dict_obj,
};

mp_obj_t vm_function(qstr module, qstr name) {
    return mp_load_attr(mp_import_name(module, mp_const_none, MP_OBJ_NEW_SMALL_INT(0)), name);
}

static void run_job(const appvm_job_t *job, const char *source) {
    qstr file = qstr_from_str(job->file_name);
    mp_lexer_t *lexer = mp_lexer_new_from_str_len(file, source, job->source_bytes, 0);
    mp_parse_tree_t tree = mp_parse(lexer, MP_PARSE_FILE_INPUT);
    mp_obj_t top_level = mp_compile(&tree, file, false);
    if (!job->is_compile_only) {
        mp_obj_t finish = mp_call_function_1(vm_function(MP_QSTR__start, MP_QSTR_begin), MP_OBJ_NEW_QSTR(file));
        mp_store_global(MP_QSTR___file__, MP_OBJ_NEW_QSTR(file));
        mp_call_function_0(top_level);
        mp_call_function_1(finish, MP_OBJ_FROM_PTR(mp_globals_get()));
    }
}

// As in Python, sys.exit with a message or with a status other than 0 is a failure.
static bool is_clean_exit(mp_obj_t exception) {
    if (!mp_obj_exception_match(exception, MP_OBJ_FROM_PTR(&mp_type_SystemExit))) {
        return false;
    }
    mp_obj_t status = mp_obj_exception_get_value(exception);
    return status == mp_const_none || status == mp_const_false || status == MP_OBJ_NEW_SMALL_INT(0);
}

// Not inlined, so that all it puts on the stack lies below the top that the collector knows.
static MP_NOINLINE void run_interpreter(appvm_link_t *link) {
    gc_init(vm + 1, (char *)link->heap + APPVM_HEAP_BYTES);
    mp_init();
    mp_obj_list_remove(mp_sys_path, MP_OBJ_NEW_QSTR(MP_QSTR_)); // Until the built-in modules are up.
    nlr_buf_t handler;
    if (nlr_push(&handler) == 0) {
        run_job(&link->job, link->mailbox);
        vm_host_end(MP_OBJ_NULL);
    }
    mp_obj_t exception = MP_OBJ_FROM_PTR(handler.ret_val);
    vm_host_end(is_clean_exit(exception) ? MP_OBJ_NULL : exception);
}

void appvm_main(appvm_link_t *link) {
    vm = memset(link->heap, 0, sizeof(*vm)); // The last VM may have died anywhere.
    vm->link = link;
    vm->random = link->job.seed;
    mp_cstack_init_with_sp_here(APPVM_STACK_BYTES);
    run_interpreter(link);
}

void gc_collect(void) {
    gc_collect_start();
    gc_helper_collect_regs_and_stack();
    gc_collect_end();
}

// Reached when describing a crash raises in turn, as an exception's own __str__ can.
void nlr_jump_fail(void *exception) {
    vm_host_end(MP_OBJ_FROM_PTR(exception));
}
