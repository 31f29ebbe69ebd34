// --device-speed: the main thread's work is priced in a Tab5's time, the ticks count that time, and
// the thread sleeps until the wall clock has caught up. Without the option, none of this acts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "py/obj.h"

// pace.c
extern __thread bool pace_is_on; // Only ever in the main thread.
extern __thread int64_t pace_work; // This thread's so far, as pace_count.c counts it.
void pace_init(void);
void pace_calibrate(int64_t pystone_work, int64_t pystone_computer_ns);
int64_t pace_price_of_work(int64_t work);
int64_t pace_price_of_time(int64_t computer_ns);
bool pace_uptime(int64_t *ns); // False without --device-speed. Safe from any thread.
void pace_charge(const char *what, int64_t device_ns); // `what` is kept, and compared by address.
void pace_book_since(int64_t work, const char *what); // In place of the running function.
void pace_sleep_ns(int64_t ns);

// What lies between these two is the simulator's own work, and is free. They nest.
bool pace_pause(void);
void pace_resume(bool was_running);
bool pace_pause_on_time(void); // Before what the outside can see, and so must not come early.

// pace_heap.c
void pace_heap_leave_device(void);
void pace_heap_enter_device(void);
void pace_heap_tidy(void);
mp_obj_t pace_heap_ballast(size_t bytes);

// pace_io.c
void pace_wire(const char *name, const void *request, size_t size, size_t reply_size);

// pace_trace.c
typedef struct place place_t; // A function, as reached by one chain of calls.
place_t *trace_open(const char *path);
place_t *trace_enter(place_t *caller, const char *file, const char *name);
void trace_add(place_t *place, int64_t ns);
void trace_end_turn(int64_t device_ns, int64_t origin_ns);
