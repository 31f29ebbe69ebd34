// What a Tab5 is taken to need for each kind of work. docs/reference/device-speed.md gives the
// sources, and `tabclaw doctor --bench` measures the first five on a real one.
#pragma once

#define US 1000LL // Times are in nanoseconds.
#define MS (1000 * US)

#define PYSTONES_A_SECOND 4000
#define PSRAM_BYTE_NS 10
#define FLASH_ERASE_NS (45 * MS) // 4 KiB
#define FLASH_PAGE_NS (500 * US)
#define FLASH_READ_NS(bytes) (20 * US + (bytes) * 50LL)

#define FLASH_PAGE_BYTES 256
#define FLASH_WRITE_NS(bytes) (((bytes) + FLASH_PAGE_BYTES - 1) / FLASH_PAGE_BYTES * FLASH_PAGE_NS)
#define CARD_READ_NS(bytes) (300 * US + (bytes) * 100LL)
#define CARD_WRITE_NS(bytes) (1500 * US + (bytes) * 200LL)
#define I2C_NS(bytes) (50 * US + (bytes) * 22500LL) // Nine bits each, at 400 kHz.
#define TRANSFER_NS(bytes) (50 * US + (bytes) * 100LL) // To or from lwIP or the USB port.
#define SWEEP_BLOCK_NS 55 // 20 cycles
#define BOOTLOADER_NS (500 * MS)
