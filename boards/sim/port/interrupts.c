// Interrupts from the virtual hardware: each byte on --interrupt-fd is the number of a line. As
// with the ESP32's Pin.irq, the handler is scheduled, and the idle wait ends.
#include <pthread.h>
#include <stdlib.h>

#include "py/mphal.h"
#include "py/runtime.h"
#include "sim.h"

#define RETRY_US 1000

static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER;

MP_REGISTER_ROOT_POINTER(mp_obj_t sim_interrupt_handler);

// False while the scheduler's queue is full.
static bool deliver(uint8_t line) {
    pthread_mutex_lock(&in_use);
    mp_obj_t handler = MP_STATE_VM(sim_interrupt_handler);
    bool is_done = handler == MP_OBJ_NULL || mp_sched_schedule(handler, MP_OBJ_NEW_SMALL_INT(line));
    pthread_mutex_unlock(&in_use);
    sim_wake();
    return is_done;
}

static void *listen_to_lines(void *option) {
    int fd = atoi(option);
    uint8_t line;
    for (ssize_t count; (count = read(fd, &line, 1)) > 0 || (count < 0 && errno == EINTR);) {
        while (count > 0 && !deliver(line)) {
            usleep(RETRY_US);
        }
    }
    return NULL;
}

void sim_interrupts_start(void) {
    const char *option = sim_option("interrupt-fd");
    if (option) {
        pthread_t thread;
        pthread_create(&thread, NULL, listen_to_lines, (void *)option);
    }
}

void sim_interrupts_handle_with(mp_obj_t handler) {
    pthread_mutex_lock(&in_use);
    MP_STATE_VM(sim_interrupt_handler) = handler;
    pthread_mutex_unlock(&in_use);
}
