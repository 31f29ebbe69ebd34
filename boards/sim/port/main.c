// Boots as the ESP32 port does: _boot.py, main.py, then the REPL, again after each soft reset.
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "pace.h"
#include "py/cstack.h"
#include "py/gc.h"
#include "py/mphal.h"
#include "py/runtime.h"
#include "shared/readline/readline.h"
#include "shared/runtime/pyexec.h"
#include "sim.h"

#define DEFAULT_HEAP_BYTES (8 * 1024 * 1024)
#define STACK_BYTES SIM_STACK_BYTES(32 * 1024) // What LVGL leaves of the device's.

static char **arguments;
bool sim_was_soft_reset;

// The value after --name on the command line, or NULL.
const char *sim_option(const char *name) {
    for (char **word = arguments; word[0] && word[1]; word += 2) {
        if (strncmp(word[0], "--", 2) == 0 && strcmp(word[0] + 2, name) == 0) {
            return word[1];
        }
    }
    return NULL;
}

static void run_until_soft_reset(void) {
    if (!pyexec_frozen_module("_boot.py", false)) {
        exit(EXIT_FAILURE);
    }
    if (sim_option("run")) {
        exit(pyexec_frozen_module("_run.py", true) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    // mpremote soft-resets in raw mode, and expects the application to stay stopped.
    if (pyexec_mode_kind == PYEXEC_MODE_FRIENDLY_REPL
        && (pyexec_frozen_module("main.py", true) & PYEXEC_FORCED_EXIT)) {
        return;
    }
    while (!(pyexec_mode_kind == PYEXEC_MODE_RAW_REPL ? pyexec_raw_repl() : pyexec_friendly_repl())) {
    }
}

// Not inlined, so that all it puts on the stack lies below the top that the collector knows.
static MP_NOINLINE void run_interpreter(char *heap, size_t heap_bytes) {
    gc_init(heap, heap + heap_bytes);
    mp_init();
    readline_init0();
    run_until_soft_reset();
    sim_interrupts_handle_with(MP_OBJ_NULL);
    gc_sweep_all();
    mp_thread_deinit();
    sim_sockets_close_all();
    mp_deinit();
}

int main(int argc, char **argv) {
    arguments = argv + 1;
    if (argc % 2 == 0 || !sim_option("flash")) {
        fprintf(stderr, "usage: %s --flash IMAGE [--card IMAGE] [--heap BYTES] [--source TREE]\n"
            "    [--hardware-fd N] [--display-fd N] [--interrupt-fd N] [--run SCRIPT]\n"
            "    [--calibrate on | --device-speed PYSTONE_NS [--trace FILE]]\n", argv[0]);
        return 2;
    }
    size_t heap_bytes = sim_option("heap") ? strtoul(sim_option("heap"), NULL, 10) : DEFAULT_HEAP_BYTES;
    char *heap = malloc(heap_bytes);
    if (!heap) {
        perror("--heap");
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    sim_clock_init();
    if (sim_option("device-speed")) {
        pace_init();
    }
    sim_wait_init();
    sim_serial_start();
    sim_interrupts_start();
    for (;;) {
        mp_thread_init();
        mp_cstack_init_with_sp_here(STACK_BYTES);
        run_interpreter(heap, heap_bytes);
        mp_hal_stdout_tx_str("MPY: soft reboot\r\n");
        sim_was_soft_reset = true;
    }
}

void nlr_jump_fail(void *exception) {
    fprintf(stderr, "fatal: uncaught exception %p\n", exception);
    abort();
}
