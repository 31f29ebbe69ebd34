// A quick search for free heap, and a quick count of it. MicroPython starts each search at the lowest
// free block, so one small hole makes every larger request cross all that is in use. Here each size
// goes on from its last find, until a collection. A search that reaches the end collects and starts
// again, as ever.
// What is freed in time to be found again does not count towards gc.threshold(), or the buffers that
// LVGL takes and frees as it draws would bring collections on.
// CMakeLists.txt has the linker send the calls to this file, and the simulator does the same.
#include "heap.h"

#include "py/gc.h"
#include "py/mpstate.h"

#define BYTES_PER_TABLE_BYTE (4 * MICROPY_BYTES_PER_GC_BLOCK)

void *__real_gc_alloc(size_t bytes, unsigned flags);
void *__real_gc_realloc(void *memory, size_t bytes, bool may_move);
void __real_gc_free(void *memory);
void __real_gc_collect_end(void);

heap_cursors_t heap_cursors;

static size_t class_of(size_t bytes) {
    size_t class = 0;
    while (class + 1 < HEAP_SIZE_CLASSES && bytes > (size_t)MICROPY_BYTES_PER_GC_BLOCK << class) {
        class++;
    }
    return class;
}

// 0 for NULL, and in an area that the port added when the first was full.
static size_t index_of(const byte *memory) {
    const mp_state_mem_area_t *area = &MP_STATE_MEM(area);
    bool is_inside = memory >= area->gc_pool_start && memory < area->gc_pool_end;
    return is_inside ? (memory - area->gc_pool_start) / BYTES_PER_TABLE_BYTE : 0;
}

static void begin_search(size_t class) {
    MP_STATE_MEM(area).gc_last_free_atb_index = heap_cursors.of_class[class];
}

// The cursor stays on the find, so that what is freed at once is used again.
static void note_find(size_t class, const byte *found) {
    size_t index = index_of(found);
    for (; class < HEAP_SIZE_CLASSES && heap_cursors.of_class[class] < index; class++) {
        heap_cursors.of_class[class] = index; // Nothing larger fits below it either.
    }
}

static void note_freed(const byte *memory, size_t bytes) {
    if (index_of(memory) >= heap_cursors.of_class[class_of(bytes)]) {
        size_t *counted = &MP_STATE_MEM(gc_alloc_amount);
        *counted -= MIN(*counted, bytes / MICROPY_BYTES_PER_GC_BLOCK);
    }
}

void *__wrap_gc_alloc(size_t bytes, unsigned flags) {
    size_t class = class_of(bytes);
    begin_search(class);
    void *found = __real_gc_alloc(bytes, flags);
    note_find(class, found);
    return found;
}

void *__wrap_gc_realloc(void *memory, size_t bytes, bool may_move) {
    size_t class = class_of(bytes), old_bytes = gc_nbytes(memory);
    begin_search(class);
    void *found = __real_gc_realloc(memory, bytes, may_move);
    if (found != memory) {
        note_find(class, found);
    } else if (bytes < old_bytes) {
        note_freed(memory, old_bytes - bytes);
    }
    return found;
}

void __wrap_gc_free(void *memory) {
    note_freed(memory, gc_nbytes(memory));
    __real_gc_free(memory);
}

void __wrap_gc_collect_end(void) {
    __real_gc_collect_end();
    heap_cursors = (heap_cursors_t) { 0 };
}

static size_t blocks_in_use(const mp_state_mem_area_t *area) {
    static const byte in_nibble[16] = {0, 1, 1, 1, 1, 2, 2, 2, 1, 2, 2, 2, 1, 2, 2, 2}; // Two bits a block; 0 is free.
    size_t count = 0, end = MIN(area->gc_last_used_block / 4 + 1, area->gc_alloc_table_byte_len);
    for (size_t index = 0; index < end; index++) {
        byte kinds = area->gc_alloc_table_start[index];
        count += in_nibble[kinds & 0xF] + in_nibble[kinds >> 4];
    }
    return count;
}

// Only what gc.mem_alloc() and gc.mem_free() read. MicroPython's own visits each block of the whole heap.
void __wrap_gc_info(gc_info_t *info) {
    *info = (gc_info_t) { 0 };
    for (const mp_state_mem_area_t *area = &MP_STATE_MEM(area); area;) {
        info->total += area->gc_pool_end - area->gc_pool_start;
        info->used += blocks_in_use(area) * MICROPY_BYTES_PER_GC_BLOCK;
        #if MICROPY_GC_SPLIT_HEAP
        area = area->next;
        #else
        area = NULL;
        #endif
    }
    info->free = info->total - info->used;
    #if MICROPY_GC_SPLIT_HEAP_AUTO
    info->max_new_split = gc_get_max_new_split();
    #endif
}
