// _sim.Disk(path, block_bytes, blocks): a block device on an image file. The file is mapped, so a
// killed process leaves exactly what it had written, as a power cut does.
//
// If a file PATH.trace exists, each change is also added to it as two 32-bit numbers, the offset and
// the size, and then the new bytes. From that a test can rebuild the image as of any write.
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "extmod/vfs.h"
#include "pace.h"
#include "py/mperrno.h"
#include "py/mphal.h"
#include "py/runtime.h"
#include "sim.h"
#include "tab5_costs.h"

#define ERASED 0xFF
#define CARD_SECTOR_BYTES 512

typedef struct {
    mp_obj_base_t base;
    uint8_t *image;
    size_t block_bytes;
    size_t blocks;
    int trace_fd;
} disk_t;

static mp_obj_t disk_make_new(const mp_obj_type_t *type, size_t n_args, size_t n_kw, const mp_obj_t *args) {
    mp_arg_check_num(n_args, n_kw, 3, 3, false);
    disk_t *self = mp_obj_malloc(disk_t, type);
    self->block_bytes = mp_obj_get_int(args[1]);
    self->blocks = mp_obj_get_int(args[2]);
    off_t size = self->block_bytes * self->blocks;

    const char *path = mp_obj_str_get_str(args[0]);
    int fd = open(path, O_RDWR | O_CREAT, 0600); // The image holds the owner's keys.
    RAISE_ERRNO(fd, errno);
    off_t found = lseek(fd, 0, SEEK_END);
    bool fits = found == size || (found == 0 && ftruncate(fd, size) == 0);
    self->image = fits ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : MAP_FAILED;
    close(fd);
    if (self->image == MAP_FAILED) {
        mp_raise_msg_varg(&mp_type_OSError, MP_ERROR_TEXT("%s is not an image of %d bytes"), path, (int)size);
    }
    char trace_path[PATH_MAX];
    snprintf(trace_path, sizeof(trace_path), "%s.trace", path);
    self->trace_fd = open(trace_path, O_WRONLY | O_APPEND);
    return MP_OBJ_FROM_PTR(self);
}

static void trace(disk_t *self, uint8_t *changed, size_t size) {
    if (self->trace_fd >= 0) {
        uint32_t head[] = {changed - self->image, size};
        struct iovec record[] = {{head, sizeof(head)}, {changed, size}};
        RAISE_ERRNO(writev(self->trace_fd, record, MP_ARRAY_SIZE(record)), errno);
    }
}

static uint8_t *locate(disk_t *self, mp_obj_t block, size_t offset, size_t size) {
    size_t index = mp_obj_get_int(block);
    if (index >= self->blocks || offset + size > (self->blocks - index) * self->block_bytes) {
        mp_raise_OSError(MP_EINVAL);
    }
    return self->image + index * self->block_bytes + offset;
}

static void charge(disk_t *self, size_t size, bool is_write) {
    if (self->block_bytes == CARD_SECTOR_BYTES) {
        pace_charge("SD card", is_write ? CARD_WRITE_NS(size) : CARD_READ_NS(size));
    } else if (is_write) {
        pace_charge("flash write", FLASH_WRITE_NS(size));
    } else {
        pace_charge("flash read", FLASH_READ_NS(size));
    }
}

static mp_obj_t disk_readblocks(size_t n_args, const mp_obj_t *args) {
    mp_buffer_info_t out;
    mp_get_buffer_raise(args[2], &out, MP_BUFFER_WRITE);
    size_t offset = n_args == 4 ? mp_obj_get_int(args[3]) : 0;
    memcpy(out.buf, locate(MP_OBJ_TO_PTR(args[0]), args[1], offset, out.len), out.len);
    charge(MP_OBJ_TO_PTR(args[0]), out.len, false);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(disk_readblocks_obj, 3, 4, disk_readblocks);

static mp_obj_t disk_writeblocks(size_t n_args, const mp_obj_t *args) {
    mp_buffer_info_t data;
    mp_get_buffer_raise(args[2], &data, MP_BUFFER_READ);
    disk_t *self = MP_OBJ_TO_PTR(args[0]);
    bool is_raw_flash = n_args == 4; // With an offset, the caller must have erased first.
    uint8_t *target = locate(self, args[1], is_raw_flash ? mp_obj_get_int(args[3]) : 0, data.len);
    for (size_t i = 0; is_raw_flash && i < data.len; i++) {
        if (target[i] != ERASED) {
            mp_raise_msg(&mp_type_RuntimeError, MP_ERROR_TEXT("flash written without an erase"));
        }
    }
    memcpy(target, data.buf, data.len);
    trace(self, target, data.len);
    charge(self, data.len, true);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(disk_writeblocks_obj, 3, 4, disk_writeblocks);

static mp_obj_t disk_ioctl(mp_obj_t self_in, mp_obj_t request, mp_obj_t argument) {
    disk_t *self = MP_OBJ_TO_PTR(self_in);
    switch (mp_obj_get_int(request)) {
        case MP_BLOCKDEV_IOCTL_BLOCK_COUNT:
            return MP_OBJ_NEW_SMALL_INT(self->blocks);
        case MP_BLOCKDEV_IOCTL_BLOCK_SIZE:
            return MP_OBJ_NEW_SMALL_INT(self->block_bytes);
        case MP_BLOCKDEV_IOCTL_BLOCK_ERASE: {
            uint8_t *block = locate(self, argument, 0, self->block_bytes);
            memset(block, ERASED, self->block_bytes);
            trace(self, block, self->block_bytes);
            pace_charge("flash erase", FLASH_ERASE_NS);
            break;
        }
    }
    return MP_OBJ_NEW_SMALL_INT(0);
}
static MP_DEFINE_CONST_FUN_OBJ_3(disk_ioctl_obj, disk_ioctl);

static const mp_rom_map_elem_t disk_locals_table[] = {
    { MP_ROM_QSTR(MP_QSTR_readblocks), MP_ROM_PTR(&disk_readblocks_obj) },
    { MP_ROM_QSTR(MP_QSTR_writeblocks), MP_ROM_PTR(&disk_writeblocks_obj) },
    { MP_ROM_QSTR(MP_QSTR_ioctl), MP_ROM_PTR(&disk_ioctl_obj) },
};
static MP_DEFINE_CONST_DICT(disk_locals, disk_locals_table);

MP_DEFINE_CONST_OBJ_TYPE(sim_disk_type, MP_QSTR_Disk, MP_TYPE_FLAG_NONE,
    make_new, disk_make_new, locals_dict, &disk_locals);
