// The device's clock, which counted work and waits move on. The linker sends each run of a Python
// function here, and each wait.
#include "pace.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "py/bc.h"
#include "py/objfun.h"
#include "sim.h"
#include "tab5_costs.h"

#define NS_PER_SECOND (1000 * MS)
#define MAX_AHEAD_NS (10 * MS) // Of the wall clock, before it sleeps.

mp_vm_return_kind_t __real_mp_execute_bytecode(mp_code_state_t *state, mp_obj_t exception);
void __real_sim_wait_for_event(int timeout_ms);
void __real_appvm_thread_linger(int slot, atomic_size_t *until_nonzero, unsigned max_us);

__thread bool pace_is_on;
__thread int64_t pace_work;

static double ns_per_work = 1, slowdown;
static bool is_calibrated;
static int64_t device_ns;
static _Atomic int64_t origin_ns; // The wall clock at device time 0. It moves when we fall behind.
static _Atomic int64_t horizon_ns; // How far other threads may see the device's clock run.

static bool is_running, is_in_poll;
static int64_t work_at_resume;
static place_t *place;

static int64_t wall_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t pace_price_of_work(int64_t work) {
    return work * ns_per_work;
}

int64_t pace_price_of_time(int64_t computer_ns) {
    return computer_ns * slowdown;
}

void pace_sleep_ns(int64_t ns) {
    struct timespec left = { ns / NS_PER_SECOND, ns % NS_PER_SECOND };
    while (ns > 0 && nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

static void keep_within(int64_t max_ahead_ns) {
    int64_t ahead = origin_ns + device_ns - wall_ns();
    if (is_calibrated && ahead > max_ahead_ns) {
        pace_sleep_ns(ahead);
    }
}

static void advance(place_t *where, int64_t ns) {
    horizon_ns = device_ns += ns;
    trace_add(where, ns);
}

bool pace_pause(void) {
    if (!pace_is_on || !is_running) {
        return false;
    }
    is_running = false;
    advance(place, pace_price_of_work(pace_work - work_at_resume));
    pace_heap_leave_device();
    return true;
}

bool pace_pause_on_time(void) {
    bool was_running = pace_pause();
    if (was_running) {
        keep_within(1 * MS);
    }
    return was_running;
}

void pace_resume(bool was_running) {
    if (was_running) {
        int error = errno;
        keep_within(MAX_AHEAD_NS);
        pace_heap_enter_device();
        errno = error;
        is_running = true;
        work_at_resume = pace_work;
    }
}

void pace_charge(const char *what, int64_t ns) {
    if (pace_is_on) {
        bool was_running = pace_pause();
        advance(trace_enter(place, NULL, what), ns);
        pace_resume(was_running);
    }
}

void pace_book_since(int64_t work, const char *what) {
    if (pace_is_on && is_running) {
        int64_t since = pace_work - MAX(work, work_at_resume);
        work_at_resume += since;
        pace_charge(what, pace_price_of_work(since));
    }
}

bool pace_uptime(int64_t *ns) {
    if (pace_is_on) {
        bool was_running = pace_pause();
        *ns = device_ns;
        pace_resume(was_running);
    } else if (origin_ns) {
        int64_t by_the_wall = wall_ns() - origin_ns, horizon = horizon_ns;
        *ns = MIN(by_the_wall, horizon);
    }
    return origin_ns;
}

void pace_init(void) {
    place = trace_open(NULL);
    origin_ns = wall_ns();
    pace_is_on = true;
}

void pace_calibrate(int64_t pystone_work, int64_t pystone_computer_ns) {
    if (!is_calibrated) {
        is_calibrated = true;
        ns_per_work = (double)NS_PER_SECOND / PYSTONES_A_SECOND / pystone_work;
        slowdown = (double)NS_PER_SECOND / PYSTONES_A_SECOND / pystone_computer_ns;
        place = trace_open(sim_option("trace"));
        origin_ns = wall_ns();
        device_ns = 0;
        pace_charge("bootloader", BOOTLOADER_NS);
        trace_end_turn(device_ns, origin_ns);
    }
}

// Waits take the wall clock's time, but no more than was asked for: the rest is this computer's.
static void begin_wait(int64_t max_ns) {
    keep_within(0);
    origin_ns = wall_ns() - device_ns;
    horizon_ns = device_ns + max_ns;
}

static int64_t waited_ns(void) {
    int64_t by_the_wall = wall_ns() - origin_ns, horizon = horizon_ns;
    return MIN(by_the_wall, horizon) - device_ns;
}

void __wrap_sim_wait_for_event(int timeout_ms) {
    if (!pace_is_on) {
        return __real_sim_wait_for_event(timeout_ms);
    }
    bool was_running = pace_pause();
    begin_wait(timeout_ms < 0 ? INT64_MAX / 2 : timeout_ms * MS);
    if (is_in_poll) {
        trace_end_turn(device_ns, origin_ns);
    }
    __real_sim_wait_for_event(timeout_ms);
    if (is_in_poll) {
        device_ns += waited_ns();
        horizon_ns = device_ns;
    } else {
        pace_charge("blocking wait", waited_ns());
    }
    pace_resume(was_running);
}

void __wrap_appvm_thread_linger(int slot, atomic_size_t *until_nonzero, unsigned max_us) {
    if (!pace_is_on) {
        return __real_appvm_thread_linger(slot, until_nonzero, max_us);
    }
    bool was_running = pace_pause();
    begin_wait(max_us * US);
    __real_appvm_thread_linger(slot, until_nonzero, max_us);
    pace_charge("wait for an app VM", waited_ns());
    pace_resume(was_running);
}

static qstr name_of(const mp_obj_fun_bc_t *function) {
    const byte *prelude = function->bytecode;
    MP_BC_PRELUDE_SIG_DECODE(prelude);
    MP_BC_PRELUDE_SIZE_DECODE(prelude);
    return function->context->constants.qstr_table[mp_decode_uint_value(prelude)];
}

// The second kind are those of boards/sim/shims, which are frozen without their folder.
static bool is_simulators(const char *file) {
    return strstr(file, "boards/sim/") || !strcmp(file, "lvgl.py") || !strcmp(file, "machine.py")
           || !strcmp(file, "esp32.py");
}

static MP_NOINLINE mp_vm_return_kind_t run_priced(mp_code_state_t *state, mp_obj_t exception) {
    bool was_running = pace_pause(), was_in_poll = is_in_poll;
    place_t *caller = place;
    const char *file = qstr_str(state->fun_bc->context->constants.qstr_table[0]);
    if (!is_simulators(file)) {
        qstr name = name_of(state->fun_bc);
        if (name == MP_QSTR_wait_io_event) { // asyncio calls it between any two tasks.
            is_in_poll = true;
            int64_t lagging_origin_ns = wall_ns() - device_ns, origin = origin_ns;
            origin_ns = MAX(origin, lagging_origin_ns);
            trace_end_turn(device_ns, origin_ns);
        }
        place = trace_enter(caller, file, qstr_str(name));
        pace_resume(true);
    } else if (was_running) {
        pace_heap_tidy();
    }
    mp_vm_return_kind_t result = __real_mp_execute_bytecode(state, exception);
    pace_pause();
    place = caller, is_in_poll = was_in_poll;
    pace_resume(was_running);
    return result;
}

mp_vm_return_kind_t __wrap_mp_execute_bytecode(mp_code_state_t *state, mp_obj_t exception) {
    return pace_is_on ? run_priced(state, exception) : __real_mp_execute_bytecode(state, exception);
}
