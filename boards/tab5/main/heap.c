// A quick search for free heap. MicroPython starts each one at the lowest free block, so one small
// hole makes every larger request cross all that is in use. Here each size goes on from its last
// find, until a collection. A search that reaches the end collects and starts again, as ever.
// CMakeLists.txt has the linker send the calls to this file, and the simulator does the same.
#include "heap.h"

#include "py/gc.h"
#include "py/mpstate.h"

#define BYTES_PER_TABLE_BYTE (4 * MICROPY_BYTES_PER_GC_BLOCK)

void *__real_gc_alloc(size_t bytes, unsigned flags);
void *__real_gc_realloc(void *memory, size_t bytes, bool may_move);
void __real_gc_collect_end(void);

heap_cursors_t heap_cursors;

// Returns the size's class.
static size_t begin_search(size_t bytes) {
    size_t class = 0;
    while (class + 1 < HEAP_SIZE_CLASSES && bytes > (size_t)MICROPY_BYTES_PER_GC_BLOCK << class) {
        class++;
    }
    MP_STATE_MEM(area).gc_last_free_atb_index = heap_cursors.of_class[class];
    return class;
}

// The cursor stays on the find, so that what is freed at once is used again.
static void note_find(size_t class, const byte *found) {
    const mp_state_mem_area_t *area = &MP_STATE_MEM(area);
    if (found < area->gc_pool_start || found >= area->gc_pool_end) {
        return; // Nothing, or in an area that the port added when this one was full.
    }
    size_t index = (found - area->gc_pool_start) / BYTES_PER_TABLE_BYTE;
    for (; class < HEAP_SIZE_CLASSES && heap_cursors.of_class[class] < index; class++) {
        heap_cursors.of_class[class] = index; // Nothing larger fits below it either.
    }
}

void *__wrap_gc_alloc(size_t bytes, unsigned flags) {
    size_t class = begin_search(bytes);
    void *found = __real_gc_alloc(bytes, flags);
    note_find(class, found);
    return found;
}

void *__wrap_gc_realloc(void *memory, size_t bytes, bool may_move) {
    size_t class = begin_search(bytes);
    void *found = __real_gc_realloc(memory, bytes, may_move);
    if (found != memory) {
        note_find(class, found);
    }
    return found;
}

void __wrap_gc_collect_end(void) {
    __real_gc_collect_end();
    heap_cursors = (heap_cursors_t) { 0 };
}
