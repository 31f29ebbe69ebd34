// App VMs as pthreads. A kill is a signal whose handler jumps back to the thread's first frame.
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "core/link.h"
#include "core/thread.h"
#include "py/mphal.h"

#define KILL_SIGNAL SIGUSR2
#define SIGNAL_STACK_BYTES (128 * 1024) // Beyond the quota: the handler, and libc's own needs.
#define NS_PER_SECOND 1000000000L

void sim_wake(void); // The board's.

typedef struct {
    pthread_t id;
    sem_t paused;
    sem_t resumed;
    sigjmp_buf way_out;
    void (*body)(void *);
    void *argument;
} thread_t;

static thread_t threads[APPVM_SLOTS];
static __thread thread_t *this_thread;

static void leave(int signal) {
    (void)signal;
    if (this_thread) {
        siglongjmp(this_thread->way_out, 1);
    }
}

// Starts with every signal blocked, so a kill that comes early waits until there is a way out.
static void *run(void *argument) {
    this_thread = argument;
    if (sigsetjmp(this_thread->way_out, true) == 0) {
        sigset_t kill;
        sigemptyset(&kill);
        sigaddset(&kill, KILL_SIGNAL);
        pthread_sigmask(SIG_UNBLOCK, &kill, NULL);
        this_thread->body(this_thread->argument);
    }
    return NULL;
}

void *appvm_thread_allocate(size_t bytes) {
    return malloc(bytes);
}

int appvm_thread_start(int slot, void (*body)(void *), void *argument) {
    thread_t *thread = &threads[slot];
    thread->body = body;
    thread->argument = argument;
    // Made anew, as the last VM may have died half way through a post or a wait.
    sem_init(&thread->paused, 0, 0);
    sem_init(&thread->resumed, 0, 0);
    sigaction(KILL_SIGNAL, &(struct sigaction) { .sa_handler = leave }, NULL);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, APPVM_STACK_BYTES + SIGNAL_STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&thread->id, &attributes, run, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return -error;
}

void appvm_thread_kill(int slot) {
    pthread_kill(threads[slot].id, KILL_SIGNAL);
    pthread_join(threads[slot].id, NULL);
}

void appvm_thread_resume(int slot) {
    sem_post(&threads[slot].resumed);
}

void appvm_thread_linger(int slot, atomic_size_t *until_nonzero, unsigned max_us) {
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_nsec += max_us * 1000L;
    end.tv_sec += end.tv_nsec / NS_PER_SECOND;
    end.tv_nsec %= NS_PER_SECOND;
    while (!*until_nonzero && sem_clockwait(&threads[slot].paused, CLOCK_MONOTONIC, &end) == 0) {
    }
}

void appvm_thread_pause(int slot) {
    sem_post(&threads[slot].paused);
    sim_wake();
    while (sem_wait(&threads[slot].resumed) != 0) {
    }
}

uint32_t appvm_thread_ticks_ms(void) {
    return mp_hal_ticks_ms(); // So that an app's ticks wrap soon too.
}
