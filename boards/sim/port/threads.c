// A Python thread gets the stack that it would have on the device. The linker sends
// mp_thread_create() here.
#include "py/mpthread.h"
#include "sim.h"

#define DEFAULT_BYTES (16 * 1024) // As boards/tab5/board.py sets it.
#define HOST_BYTES (128 * 1024)   // For thread-local buffers, signal frames and getaddrinfo().

mp_uint_t __real_mp_thread_create(void *(*entry)(void *), void *argument, size_t *stack_bytes);

// Python may use as much as `stack_bytes` says on return.
mp_uint_t __wrap_mp_thread_create(void *(*entry)(void *), void *argument, size_t *stack_bytes) {
    *stack_bytes = SIM_STACK_BYTES(*stack_bytes ? *stack_bytes : DEFAULT_BYTES);
    size_t whole_bytes = *stack_bytes + HOST_BYTES;
    return __real_mp_thread_create(entry, argument, &whole_bytes);
}
