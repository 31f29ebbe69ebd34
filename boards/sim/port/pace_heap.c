// Collections at --device-speed. The stand-ins' garbage shares the heap here, so it is kept from
// bringing a collection on, and from lengthening one.
#include "heap.h"
#include "pace.h"
#include "py/gc.h"
#include "py/runtime.h"
#include "tab5_costs.h"

#define MAX_OWN_GARBAGE_BLOCKS (512 * 1024 / MICROPY_BYTES_PER_GC_BLOCK)

void __real_gc_collect(void);

// Both since the device's last collection. While the device's code runs, the first is the collector's
// own count, which it holds against gc.threshold().
static size_t device_blocks, own_blocks;
static heap_cursors_t resting_cursors; // Each side has its own, so that the device pays for its search.

static void swap_cursors(void) {
    heap_cursors_t running = heap_cursors;
    heap_cursors = resting_cursors;
    resting_cursors = running;
}

static void collect(void) {
    __real_gc_collect();
    resting_cursors = heap_cursors;
}

void pace_heap_leave_device(void) {
    swap_cursors();
    device_blocks = MP_STATE_MEM(gc_alloc_amount);
    MP_STATE_MEM(gc_alloc_amount) = 0;
}

void pace_heap_enter_device(void) {
    swap_cursors();
    own_blocks += MP_STATE_MEM(gc_alloc_amount);
    MP_STATE_MEM(gc_alloc_amount) = device_blocks;
}

void pace_heap_tidy(void) {
    if (own_blocks > MAX_OWN_GARBAGE_BLOCKS && !gc_is_locked()) {
        own_blocks = 0;
        collect();
    }
}

mp_obj_t pace_heap_ballast(size_t bytes) {
    device_blocks += bytes / MICROPY_BYTES_PER_GC_BLOCK;
    return mp_obj_new_bytearray_by_ref(bytes, m_new0(byte, bytes));
}

// The first pass clears all garbage, so that the second counts only what is live.
void __wrap_gc_collect(void) {
    bool is_devices = pace_pause();
    collect();
    if (is_devices) {
        int64_t began = pace_work;
        __real_gc_collect();
        int64_t marking_ns = pace_price_of_work(pace_work - began);
        gc_info_t heap;
        gc_info(&heap);
        int64_t sweeping_ns = (int64_t)device_blocks * SWEEP_BLOCK_NS;
        pace_charge("collection", marking_ns + (int64_t)heap.used * PSRAM_BYTE_NS + sweeping_ns);
        device_blocks = own_blocks = 0;
    }
    pace_resume(is_devices);
}
