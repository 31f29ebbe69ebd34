// What the files of this port share.
#pragma once

#include <stdbool.h>

#include "py/obj.h"

#define SIM_EXIT_RESET 75 // Tells the supervisor to boot the firmware again.

// A stack that holds as many frames as one of `device_bytes` does on the 32-bit device.
#ifdef SIM_COUNTED // Counting, and pace.c's own frames, take stack too.
#define SIM_STACK_BYTES(device_bytes) ((device_bytes) / 2 * sizeof(void *))
#else
#define SIM_STACK_BYTES(device_bytes) ((device_bytes) / 4 * sizeof(void *))
#endif

// main.c
const char *sim_option(const char *name);
extern bool sim_was_soft_reset;

// clock.c
void sim_clock_init(void);
void sim_clock_set(int64_t seconds_since_2000);

// interrupts.c
void sim_interrupts_start(void);
void sim_interrupts_handle_with(mp_obj_t handler); // Or MP_OBJ_NULL.

// serial.c
void sim_serial_start(void);
bool sim_write_all(int fd, const void *data, size_t size);

// sockets.c
int sim_sockets_open(void);
void sim_sockets_close_all(void);

// wait.c
void sim_wait_init(void);
void sim_wake_on(int fd);
void sim_wake(void);

// disk.c
extern const mp_obj_type_t sim_disk_type;
