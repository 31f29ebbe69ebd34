// The module _flash. typings/_flash.pyi describes it. The linker sends lfs2_mount() here, which puts
// core/blocks.c between LittleFS and its block device.
#include "common/binding.h"
#include "flash/core/blocks.h"
#include "lib/littlefs/lfs2.h"

// The allocator's window: a bit for each block from `start`, set if it is in use. It has reached `next`.
#if LFS2_VERSION >= 0x00020009
#define WINDOW(lfs) { (lfs)->lookahead.start, (lfs)->lookahead.next, (lfs)->lookahead.size, (lfs)->lookahead.buffer }
#else // The simulator's. Its words are little-endian.
#define WINDOW(lfs) { (lfs)->free.off, (lfs)->free.i, (lfs)->free.size, (const uint8_t *)(lfs)->free.buffer }
#endif

typedef struct {
    lfs2_block_t start, next, size;
    const uint8_t *in_use;
} window_t;

typedef struct {
    struct lfs2_config config; // First, as LittleFS's pointer to it keeps all of this alive.
    lfs2_t *lfs; // Inside the VfsLfs2, which /flash keeps.
    bool has_scanned;
    blocks_t blocks;
} volume_t;

MP_REGISTER_ROOT_POINTER(void *flash_volume);

static int chip_read(void *chip, uint32_t block, uint32_t offset, void *out, uint32_t size) {
    const struct lfs2_config *device = chip;
    return device->read(device, block, offset, out, size);
}

static int chip_program(void *chip, uint32_t block, uint32_t offset, const void *data, uint32_t size) {
    const struct lfs2_config *device = chip;
    return device->prog(device, block, offset, data, size);
}

static int chip_erase(void *chip, uint32_t block) {
    const struct lfs2_config *device = chip;
    return device->erase(device, block);
}

static blocks_t *blocks_of(const struct lfs2_config *config) {
    return &((volume_t *)config)->blocks;
}

static int volume_read(const struct lfs2_config *config, lfs2_block_t block, lfs2_off_t offset, void *out, lfs2_size_t size) {
    return blocks_read(blocks_of(config), block, offset, out, size);
}

static int volume_program(const struct lfs2_config *config, lfs2_block_t block, lfs2_off_t offset, const void *data, lfs2_size_t size) {
    return blocks_program(blocks_of(config), block, offset, data, size);
}

static int volume_erase(const struct lfs2_config *config, lfs2_block_t block) {
    return blocks_erase(blocks_of(config), block);
}

int __real_lfs2_mount(lfs2_t *lfs, const struct lfs2_config *device);

int __wrap_lfs2_mount(lfs2_t *lfs, const struct lfs2_config *device) {
    if (device->block_size != BLOCKS_BYTES || device->block_count > BLOCKS_MOST
        || device->read_size != BLOCKS_PAGE_BYTES || device->prog_size != BLOCKS_PAGE_BYTES) {
        return __real_lfs2_mount(lfs, device); // Not the flash of boards/flash.py.
    }
    volume_t *volume = m_new0(volume_t, 1);
    volume->lfs = lfs;
    volume->blocks.chip = (blocks_chip_t) { (void *)device, chip_read, chip_program, chip_erase };
    volume->config = *device;
    volume->config.read = volume_read;
    volume->config.prog = volume_program;
    volume->config.erase = volume_erase;
    #if LFS2_VERSION >= 0x00020009
    volume->config.compact_thresh = (lfs2_size_t)-1; // Or lfs2_fs_gc() would erase many blocks at once.
    #endif
    int status = __real_lfs2_mount(lfs, &volume->config);
    MP_STATE_VM(flash_volume) = status ? NULL : volume;
    return status;
}

static mp_obj_t erase_ahead(mp_obj_t count_in) {
    mp_int_t count = binding_int(count_in, 0, BLOCKS_MOST);
    volume_t *volume = MP_STATE_VM(flash_volume);
    if (!volume) {
        return mp_const_false;
    }
    window_t window = WINDOW(volume->lfs);
    if (!window.size && !volume->has_scanned) { // Nothing has been allocated since the mount.
        volume->has_scanned = true;
        binding_check(lfs2_fs_gc(volume->lfs));
        return mp_const_true;
    }
    for (lfs2_block_t at = window.next; at < window.size && count; at++) {
        if (window.in_use[at / 8] >> at % 8 & 1) {
            continue;
        }
        lfs2_block_t block = (window.start + at) % volume->config.block_count;
        if (!blocks_is_blank(&volume->blocks, block)) {
            binding_check(blocks_erase(&volume->blocks, block));
            return mp_const_true;
        }
        count--;
    }
    return mp_const_false;
}
static MP_DEFINE_CONST_FUN_OBJ_1(erase_ahead_obj, erase_ahead);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__flash) },
    { MP_ROM_QSTR(MP_QSTR_erase_ahead), MP_ROM_PTR(&erase_ahead_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t flash_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__flash, flash_module);
