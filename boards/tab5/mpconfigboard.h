#define MICROPY_HW_BOARD_NAME "M5Stack Tab5"
#define MICROPY_HW_MCU_NAME "ESP32P4"

// The REPL and the serial protocol are on USB Serial/JTAG, which the USB-C socket reaches.
#define MICROPY_HW_ENABLE_USBDEV (0)
#define MICROPY_HW_ENABLE_UART_REPL (0)
#ifndef USB_SERIAL_JTAG_PACKET_SZ_BYTES
#define USB_SERIAL_JTAG_PACKET_SZ_BYTES (64)
#endif

#define MICROPY_PY_NETWORK_WLAN (1)
#define MICROPY_PY_NETWORK_HOSTNAME_DEFAULT "tabclaw"
#define MICROPY_PY_BLUETOOTH (0)
#define MICROPY_PY_ESPNOW (0)

#define MICROPY_PY_MACHINE_SDCARD (1)
#define MICROPY_HW_SDMMC_LDO_CHAN_ID (4)

// The simulator's 8 MB, and 2 MB for LVGL, which here shares Python's heap.
#define MICROPY_GC_INITIAL_HEAP_SIZE (10 * 1024 * 1024)
// When the collector's stack overflows, it crosses the whole heap again. The usual 64 always do.
#define MICROPY_ALLOC_GC_STACK_SIZE (2048)
// The simulator allows Python about 32 KB. Here LVGL draws on the same stack.
#define MICROPY_TASK_STACK_SIZE (48 * 1024)

// LVGL's binding is generated for MicroPython 1.27, and calls one function that 1.29 replaced.
#define mp_obj_int_to_bytes_impl(number, big_endian, size, out) \
    mp_obj_int_to_bytes(number, size, out, big_endian, false, false)
