// All that an app VM knows of the world outside it.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define APPVM_MAILBOX_BYTES (128 * 1024)
#define APPVM_HEAP_BYTES (1024 * 1024)
#define APPVM_STACK_BYTES (32 * 1024 * sizeof(void *))
#define APPVM_NAME_BYTES 208

// The first byte of each message from an app VM. Nothing answers the last two.
enum {
    APPVM_CALL = 'c',
    APPVM_READ = 'r',
    APPVM_PRINT = 'p',
    APPVM_PLACE = 'w',
    APPVM_FINISHED = 'f',
    APPVM_CRASHED = 'x',
};

typedef struct {
    char file_name[APPVM_NAME_BYTES];
    size_t source_bytes;
    uint32_t seed;
    bool is_compile_only;
} appvm_job_t;

typedef struct appvm_link {
    appvm_job_t job;
    atomic_bool is_place_wanted; // The VM answers at its next jump, with the line that it is on.
    void *heap;
    char *mailbox; // Holds the source at first. After that the two sides take turns with it.
    // Hands over the mailbox, and blocks until it comes back. Returns the size of the reply.
    size_t (*exchange)(struct appvm_link *link, size_t message_bytes);
    uint32_t (*ticks_ms)(void);
} appvm_link_t;

// The interpreter, made by interpreter/Makefile. Each thread that calls it is a VM, and never returns.
void appvm_main(appvm_link_t *link);
