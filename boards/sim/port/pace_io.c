// At --device-speed, what the device pays in place of Linux's system calls and the virtual chips'
// time; and the other threads' pace. The linker sends each of these functions here.
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "pace.h"
#include "py/mpstate.h"
#include "sim.h"
#include "tab5_costs.h"

#define FLASH_BLOCK_BYTES 4096

// The stand-ins call these too, while paused. That costs the device nothing.
#define PRICED(type, name, parameters, arguments, pause, cost_ns) \
    type __real_##name parameters; \
    type __wrap_##name parameters { \
        bool is_devices = pause(); \
        type result = __real_##name arguments; \
        if (is_devices) { \
            pace_charge("sockets and serial", cost_ns); \
        } \
        pace_resume(is_devices); \
        return result; \
    }
#define TRANSFER(name, parameters, arguments, pause) \
    PRICED(ssize_t, name, parameters, arguments, pause, TRANSFER_NS(MAX(result, 0)))

TRANSFER(read, (int fd, void *out, size_t size), (fd, out, size), pace_pause)
TRANSFER(write, (int fd, const void *data, size_t size), (fd, data, size), pace_pause_on_time)
TRANSFER(recv, (int fd, void *out, size_t size, int flags), (fd, out, size, flags), pace_pause)
TRANSFER(send, (int fd, const void *data, size_t size, int flags), (fd, data, size, flags), pace_pause_on_time)
PRICED(int, poll, (struct pollfd *fds, nfds_t count, int ms), (fds, count, ms), pace_pause, TRANSFER_NS(0))
PRICED(int, connect, (int fd, const struct sockaddr *to, socklen_t size), (fd, to, size), pace_pause_on_time,
    TRANSFER_NS(0))

void pace_wire(const char *name, const void *request, size_t size, size_t reply_size) {
    if (!strcmp(name, "i2c.transfer")) {
        pace_charge("I2C", I2C_NS(size + reply_size - 1));
    } else if (!strcmp(name, "slots.erase")) {
        pace_charge("flash erase", FLASH_ERASE_NS);
    } else if (!strcmp(name, "slots.program")) {
        pace_charge("flash write", FLASH_WRITE_NS(FLASH_BLOCK_BYTES));
    } else if (!strcmp(name, "slots.read")) {
        pace_charge("flash read", FLASH_READ_NS(reply_size));
    } else if (!strcmp(name, "timeline.skip")) {
        uint32_t ms;
        memcpy(&ms, request, sizeof(ms));
        pace_charge("wait for a chip", ms * MS);
    }
}

// An app VM, or a second Python thread, sleeps off its work before anyone can see the result.
static void sleep_off_work(void) {
    pace_sleep_ns(pace_price_of_work(pace_work));
    pace_work = 0;
}

void __real_appvm_thread_pause(int slot);
uint32_t __real_appvm_thread_ticks_ms(void);
int __real_mp_thread_mutex_lock(mp_thread_mutex_t *mutex, int wait);

int __wrap_mp_thread_mutex_lock(mp_thread_mutex_t *mutex, int wait) {
    if (pace_work && !pace_is_on && mutex == &MP_STATE_VM(gil_mutex)) {
        sleep_off_work();
    }
    return __real_mp_thread_mutex_lock(mutex, wait);
}

void __wrap_appvm_thread_pause(int slot) {
    sleep_off_work();
    __real_appvm_thread_pause(slot);
}

uint32_t __wrap_appvm_thread_ticks_ms(void) {
    sleep_off_work();
    return __real_appvm_thread_ticks_ms();
}
