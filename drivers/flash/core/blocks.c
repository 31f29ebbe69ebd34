#include "blocks.h"

#include <string.h>

static uint32_t pages_of(uint32_t offset, uint32_t size) {
    return ((1u << size / BLOCKS_PAGE_BYTES) - 1) << offset / BLOCKS_PAGE_BYTES;
}

// The block's copy, or else the one that was used longest ago.
static blocks_copy_t *find(blocks_t *self, uint32_t block) {
    blocks_copy_t *oldest = self->copies;
    for (blocks_copy_t *copy = self->copies; copy < self->copies + BLOCKS_KEPT; copy++) {
        if (copy->block == block) {
            return copy;
        }
        if (self->clock - copy->used_at > self->clock - oldest->used_at) {
            oldest = copy;
        }
    }
    return oldest;
}

// A write is not copied, as the file system reads it back to see whether the chip took it.
static void forget(blocks_t *self, uint32_t block, uint32_t pages) {
    blocks_copy_t *copy = find(self, block);
    if (copy->block == block) {
        copy->pages &= ~pages;
    }
}

int blocks_read(blocks_t *self, uint32_t block, uint32_t offset, void *out, uint32_t size) {
    blocks_copy_t *copy = find(self, block);
    if (copy->block != block) {
        copy->block = block;
        copy->pages = 0;
    }
    copy->used_at = ++self->clock;
    uint32_t wanted = pages_of(offset, size);
    if (wanted & ~copy->pages) {
        copy->pages &= ~wanted;
        int status = self->chip.read(self->chip.chip, block, offset, copy->data + offset, size);
        if (status) {
            return status;
        }
        copy->pages |= wanted;
    }
    memcpy(out, copy->data + offset, size);
    return 0;
}

int blocks_program(blocks_t *self, uint32_t block, uint32_t offset, const void *data, uint32_t size) {
    self->blank[block / 8] &= ~(1 << block % 8);
    forget(self, block, pages_of(offset, size));
    return self->chip.program(self->chip.chip, block, offset, data, size);
}

int blocks_erase(blocks_t *self, uint32_t block) {
    if (blocks_is_blank(self, block)) {
        return 0;
    }
    forget(self, block, pages_of(0, BLOCKS_BYTES));
    int status = self->chip.erase(self->chip.chip, block);
    if (!status) {
        self->blank[block / 8] |= 1 << block % 8;
    }
    return status;
}

bool blocks_is_blank(const blocks_t *self, uint32_t block) {
    return self->blank[block / 8] >> block % 8 & 1;
}
