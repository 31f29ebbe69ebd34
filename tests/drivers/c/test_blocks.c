#include "check.h"
#include "flash/core/blocks.h"

#define CHIP_BLOCKS 20
#define PAGES (BLOCKS_BYTES / BLOCKS_PAGE_BYTES)

static uint8_t cells[CHIP_BLOCKS][BLOCKS_BYTES], out[BLOCKS_BYTES];
static int reads, erases, fault;
static blocks_t blocks;

// A call that fails leaves a mess.
static int chip_read(void *chip, uint32_t block, uint32_t offset, void *to, uint32_t size) {
    (void)chip, reads++;
    fault ? memset(to, 0x55, size) : memcpy(to, cells[block] + offset, size);
    return fault;
}

static int chip_program(void *chip, uint32_t block, uint32_t offset, const void *data, uint32_t size) {
    (void)chip;
    for (uint32_t at = 0; at < size; at++) {
        cells[block][offset + at] &= fault ? 0x0F : ((const uint8_t *)data)[at];
    }
    return fault;
}

static int chip_erase(void *chip, uint32_t block) {
    (void)chip, erases++;
    memset(cells[block], 0xFF, fault ? 100 : BLOCKS_BYTES);
    return fault;
}

static void start(void) {
    blocks = (blocks_t) { .chip = { NULL, chip_read, chip_program, chip_erase } };
    reads = erases = fault = 0;
}

TEST(it_reads_what_the_chip_holds_after_any_work_and_any_fault) {
    start();
    for (int step = 0; step < 50000; step++) {
        uint32_t block = rand() % CHIP_BLOCKS, page = rand() % PAGES, kind = rand() % 10;
        uint32_t offset = page * BLOCKS_PAGE_BYTES, size = (1 + rand() % (PAGES - page)) * BLOCKS_PAGE_BYTES;
        fault = rand() % 10 ? 0 : -5;
        if (kind == 0) {
            memset(out, 0xFF, sizeof(out));
            CHECK(blocks_erase(&blocks, block) || !memcmp(cells[block], out, sizeof(out)));
        } else if (kind == 1) {
            memset(out, rand(), size);
            CHECK(blocks_program(&blocks, block, offset, out, size) == fault);
        } else {
            CHECK(blocks_read(&blocks, block, offset, out, size) || !memcmp(cells[block] + offset, out, size));
        }
    }
}

TEST(a_block_in_steady_use_is_read_once_while_others_stream_past) {
    start();
    for (uint32_t block = 1; block < CHIP_BLOCKS; block++) {
        blocks_read(&blocks, 0, 0, out, BLOCKS_BYTES);
        blocks_read(&blocks, block, 0, out, BLOCKS_PAGE_BYTES);
    }
    CHECK(reads == CHIP_BLOCKS);
}

TEST(only_its_own_erase_is_trusted_and_only_until_a_write) {
    start();
    memset(cells[3], 0xFF, BLOCKS_BYTES);
    CHECK(!blocks_is_blank(&blocks, 3));
    CHECK(!blocks_erase(&blocks, 3) && !blocks_erase(&blocks, 3) && erases == 1);
    blocks_program(&blocks, 3, 0, out, BLOCKS_PAGE_BYTES);
    CHECK(!blocks_erase(&blocks, 3) && erases == 2);
}
