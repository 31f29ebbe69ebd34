// The idle wait, as boards/tab5/main/wait.c has it. It ends at its deadline, or for a socket, the
// serial line, an app VM or an interrupt. It never ends by itself, so a missing wake-up shows.
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include "py/mphal.h"
#include "py/runtime.h"
#include "sim.h"

static int sources;
static int wake_signal;

void sim_wait_init(void) {
    sources = epoll_create1(0);
    wake_signal = eventfd(0, EFD_NONBLOCK);
    struct epoll_event event = { .events = EPOLLIN | EPOLLET };
    epoll_ctl(sources, EPOLL_CTL_ADD, wake_signal, &event);
}

// Edge-triggered, so data that nobody reads yet does not keep the processor busy.
void sim_wake_on(int fd) {
    struct epoll_event event = { .events = EPOLLIN | EPOLLOUT | EPOLLET };
    epoll_ctl(sources, EPOLL_CTL_ADD, fd, &event);
}

// Safe from any thread.
void sim_wake(void) {
    eventfd_write(wake_signal, 1);
}

void sim_wait_for_event(int timeout_ms) {
    struct epoll_event events[16];
    MP_THREAD_GIL_EXIT();
    if (mp_thread_is_main_thread()) {
        epoll_wait(sources, events, MP_ARRAY_SIZE(events), timeout_ms);
    } else {
        usleep(1000); // Another thread must not take the main thread's wake-up.
    }
    MP_THREAD_GIL_ENTER();
    mp_handle_pending(true); // Now, so that the caller sees what an interrupt's handler has set.
}
