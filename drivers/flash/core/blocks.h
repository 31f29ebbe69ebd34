// Stands between a file system and a NOR flash. It keeps the blocks that were last read, and never
// erases one that is still blank from an earlier erase.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BLOCKS_MOST 1024
#define BLOCKS_BYTES 4096
#define BLOCKS_PAGE_BYTES 256
#define BLOCKS_KEPT 12 // Two for each folder on the way to a file, and a few for the file.

// Each returns 0, or an error that is passed on. Offsets and sizes are whole pages.
typedef struct {
    void *chip;
    int (*read)(void *chip, uint32_t block, uint32_t offset, void *out, uint32_t size);
    int (*program)(void *chip, uint32_t block, uint32_t offset, const void *data, uint32_t size);
    int (*erase)(void *chip, uint32_t block);
} blocks_chip_t;

typedef struct {
    uint32_t block, used_at;
    uint32_t pages; // A bit for each that `data` holds.
    uint8_t data[BLOCKS_BYTES];
} blocks_copy_t;

// It starts as zeros, but for `chip`.
typedef struct {
    blocks_chip_t chip;
    uint32_t clock;
    // Only what was erased since the start: an erase that the power cut short may read as blank too.
    uint8_t blank[BLOCKS_MOST / 8];
    blocks_copy_t copies[BLOCKS_KEPT];
} blocks_t;

int blocks_read(blocks_t *self, uint32_t block, uint32_t offset, void *out, uint32_t size);
int blocks_program(blocks_t *self, uint32_t block, uint32_t offset, const void *data, uint32_t size);
int blocks_erase(blocks_t *self, uint32_t block);
bool blocks_is_blank(const blocks_t *self, uint32_t block);
