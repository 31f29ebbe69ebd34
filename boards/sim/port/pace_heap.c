// Collections at --device-speed. The stand-ins' garbage shares the heap here, so it is kept from
// bringing a collection on, and from lengthening one.
#include "pace.h"
#include "py/gc.h"
#include "py/runtime.h"
#include "tab5_costs.h"

#define MAX_OWN_GARBAGE_BLOCKS (512 * 1024 / MICROPY_BYTES_PER_GC_BLOCK)
#define BYTES_PER_TABLE_BYTE (4 * MICROPY_BYTES_PER_GC_BLOCK)

void __real_gc_collect(void);

// Both since the device's last collection. While the device's code runs, the first is the collector's
// own count, which it holds against gc.threshold().
static size_t device_blocks, own_blocks;
static bool is_own = true;
static size_t own_search_from; // In the allocation table.

void pace_heap_leave_device(void) {
    is_own = true;
    device_blocks = MP_STATE_MEM(gc_alloc_amount);
    MP_STATE_MEM(gc_alloc_amount) = 0;
}

void pace_heap_enter_device(void) {
    is_own = false;
    own_blocks += MP_STATE_MEM(gc_alloc_amount);
    MP_STATE_MEM(gc_alloc_amount) = device_blocks;
}

void pace_heap_tidy(void) {
    if (own_blocks > MAX_OWN_GARBAGE_BLOCKS && !gc_is_locked()) {
        own_blocks = own_search_from = 0;
        __real_gc_collect();
    }
}

// The stand-ins search on from their last find. From the start, they could not keep up.
void *pace_heap_allocate(void *(*allocate)(size_t, unsigned), size_t bytes, unsigned flags) {
    if (!pace_is_on || !is_own) {
        return allocate(bytes, flags);
    }
    mp_state_mem_area_t *area = &MP_STATE_MEM(area);
    size_t devices_from = area->gc_last_free_atb_index;
    area->gc_last_free_atb_index = MAX(devices_from, own_search_from);
    byte *memory = allocate(bytes, flags);
    area->gc_last_free_atb_index = MIN(devices_from, area->gc_last_free_atb_index);
    if (memory) {
        own_search_from = (memory - area->gc_pool_start) / BYTES_PER_TABLE_BYTE;
    }
    return memory;
}

mp_obj_t pace_heap_ballast(size_t bytes) {
    device_blocks += bytes / MICROPY_BYTES_PER_GC_BLOCK;
    return mp_obj_new_bytearray_by_ref(bytes, m_new0(byte, bytes));
}

// The first pass clears all garbage, so that the second counts only what is live.
void __wrap_gc_collect(void) {
    bool is_devices = pace_pause();
    own_search_from = 0;
    __real_gc_collect();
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
