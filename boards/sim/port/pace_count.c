// Counts work, in bytes of machine code run. Unlike processor time, that is the same on a busy
// computer, and with cold caches. Only the build for --device-speed has this file.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "pace.h"

#define CALL_BYTES 4
#define MAX_BLOCK_BYTES 8192
#define TIGHT_LOOP_WORK 300 // About a hundred instructions.
#define LONG_SEARCH_WORK 5000

extern const uint8_t __executable_start[], etext[];
void __sanitizer_cov_trace_pc(void);

typedef struct {
    uint32_t bytes; // Found when it first runs.
    uint32_t last_run_at;
} block_t;

static block_t *blocks; // By address. No two start within CALL_BYTES.

__attribute__((constructor)) static void allocate(void) {
    if (!(blocks = calloc((etext - __executable_start) / CALL_BYTES + 1, sizeof(block_t)))) {
        abort();
    }
}

static bool calls_counter(const uint8_t *code) {
    intptr_t distance = (intptr_t)__sanitizer_cov_trace_pc - (intptr_t)code;
    int32_t word;
    #if defined(__i386__) || defined(__x86_64__)
    memcpy(&word, code + 1, sizeof(word));
    return (code[0] == 0xE8 || code[0] == 0xE9) && word == distance - 5; // CALL or JMP
    #elif defined(__aarch64__)
    memcpy(&word, code, sizeof(word));
    return (word & 0x7FFFFFFF) == (0x14000000 | (distance / 4 & 0x3FFFFFF)); // BL or B
    #else
    return (intptr_t)code % 64 == 0 && distance; // Unknown code: blocks count as about equal.
    #endif
}

static MP_NOINLINE uint32_t measure(const uint8_t *code) {
    uint32_t bytes = 1;
    while (bytes < MAX_BLOCK_BYTES && !calls_counter(code + bytes - 1)) {
        bytes++;
    }
    return bytes;
}

// GCC calls this at the start of each basic block.
void __sanitizer_cov_trace_pc(void) {
    const uint8_t *code = __builtin_return_address(0);
    size_t offset = code - __executable_start;
    if (offset >= (size_t)(etext - __executable_start)) {
        return; // A callback from the C library has jumped here as it ended.
    }
    block_t *block = &blocks[offset / CALL_BYTES];
    if (!block->bytes) {
        block->bytes = measure(code);
    }
    // Pystone's rate allows for an interpreter's stalls, which a short loop does not have.
    bool is_in_tight_loop = (uint32_t)pace_work - block->last_run_at < TIGHT_LOOP_WORK;
    block->last_run_at = pace_work;
    pace_work += block->bytes >> is_in_tight_loop;
}

void *tab5_gc_alloc(size_t bytes, unsigned flags);

// The search for free blocks can cross the whole heap, so a profile shows it apart.
void *__wrap_gc_alloc(size_t bytes, unsigned flags) {
    int64_t began = pace_work;
    void *memory = tab5_gc_alloc(bytes, flags);
    if (pace_work - began > LONG_SEARCH_WORK) {
        pace_book_since(began, "search for free heap");
    }
    return memory;
}

// The C library is not compiled to count, so its loops are taken to move a word at a time.
#define COUNTED(type, name, parameters, arguments, bytes) \
    type __real_##name parameters; \
    type __wrap_##name parameters { \
        type result = __real_##name arguments; \
        pace_work += 40 + (bytes); \
        return result; \
    }

COUNTED(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size), size)
COUNTED(void *, memmove, (void *to, const void *from, size_t size), (to, from, size), size)
COUNTED(void *, memset, (void *to, int value, size_t size), (to, value, size), size)
COUNTED(int, memcmp, (const void *a, const void *b, size_t size), (a, b, size), result ? 0 : size)
COUNTED(int, strncmp, (const char *a, const char *b, size_t size), (a, b, size), result ? 0 : size)
COUNTED(int, strcmp, (const char *a, const char *b), (a, b), 0)
COUNTED(size_t, strlen, (const char *text), (text), result)
