// The module _appvm. Each slot is a stream of its VM's messages, which asyncio can wait on.
#include <string.h>

#include "py/mperrno.h"
#include "py/runtime.h"
#include "py/stream.h"

#include "core/slot.h"

typedef struct {
    mp_obj_base_t base;
    int index;
} slot_obj_t;

static int index_of(mp_obj_t self) {
    return ((const slot_obj_t *)MP_OBJ_TO_PTR(self))->index;
}

static mp_obj_t none_or_raise(int status) {
    if (status < 0) {
        mp_raise_OSError(-status);
    }
    return mp_const_none;
}

// start(file_name, source, seed, is_compile_only)
static mp_obj_t slot_start(size_t count, const mp_obj_t *args) {
    (void)count;
    appvm_job_t job = { .seed = mp_obj_get_int(args[3]), .is_compile_only = mp_obj_is_true(args[4]) };
    strncpy(job.file_name, mp_obj_str_get_str(args[1]), sizeof(job.file_name) - 1);
    const char *source = mp_obj_str_get_data(args[2], &job.source_bytes);
    return none_or_raise(appvm_slot_start(index_of(args[0]), &job, source));
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(slot_start_obj, 5, 5, slot_start);

static mp_obj_t slot_kill(mp_obj_t self) {
    appvm_slot_kill(index_of(self));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(slot_kill_obj, slot_kill);

static mp_obj_t slot_ask_place(mp_obj_t self) {
    appvm_slot_ask_place(index_of(self));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(slot_ask_place_obj, slot_ask_place);

static mp_obj_t slot_linger(mp_obj_t self, mp_obj_t max_us) {
    return mp_obj_new_bool(appvm_slot_peek(index_of(self), mp_obj_get_int(max_us)) != 0);
}
static MP_DEFINE_CONST_FUN_OBJ_2(slot_linger_obj, slot_linger);

static mp_obj_t slot_read(mp_obj_t self, mp_obj_t max_bytes) {
    size_t bytes = appvm_slot_peek(index_of(self), 0);
    if (!bytes) {
        return mp_const_none;
    }
    size_t wanted = mp_obj_get_int(max_bytes);
    return mp_obj_new_bytes((const byte *)appvm_slot_message(index_of(self)), MIN(bytes, wanted));
}
static MP_DEFINE_CONST_FUN_OBJ_2(slot_read_obj, slot_read);

static mp_obj_t slot_reply(mp_obj_t self, mp_obj_t reply) {
    size_t bytes;
    const char *data = mp_obj_str_get_data(reply, &bytes);
    return none_or_raise(appvm_slot_reply(index_of(self), data, bytes));
}
static MP_DEFINE_CONST_FUN_OBJ_2(slot_reply_obj, slot_reply);

static mp_uint_t slot_ioctl(mp_obj_t self, mp_uint_t request, uintptr_t events, int *error) {
    if (request != MP_STREAM_POLL) {
        *error = MP_EINVAL;
        return MP_STREAM_ERROR;
    }
    return appvm_slot_peek(index_of(self), 0) ? events & MP_STREAM_POLL_RD : 0;
}

static const mp_rom_map_elem_t slot_methods_table[] = {
    { MP_ROM_QSTR(MP_QSTR_start), MP_ROM_PTR(&slot_start_obj) },
    { MP_ROM_QSTR(MP_QSTR_kill), MP_ROM_PTR(&slot_kill_obj) },
    { MP_ROM_QSTR(MP_QSTR_ask_place), MP_ROM_PTR(&slot_ask_place_obj) },
    { MP_ROM_QSTR(MP_QSTR_linger), MP_ROM_PTR(&slot_linger_obj) },
    { MP_ROM_QSTR(MP_QSTR_read), MP_ROM_PTR(&slot_read_obj) },
    { MP_ROM_QSTR(MP_QSTR_reply), MP_ROM_PTR(&slot_reply_obj) },
};
static MP_DEFINE_CONST_DICT(slot_methods, slot_methods_table);

static const mp_stream_p_t slot_stream = { .ioctl = slot_ioctl };

static MP_DEFINE_CONST_OBJ_TYPE(slot_type, MP_QSTR_Slot, MP_TYPE_FLAG_NONE,
    protocol, &slot_stream,
    locals_dict, &slot_methods);

static const slot_obj_t slot_objects[APPVM_SLOTS] = { { { &slot_type }, 0 }, { { &slot_type }, 1 } };

static mp_obj_t slots(void) {
    mp_obj_t both[] = { MP_OBJ_FROM_PTR(&slot_objects[0]), MP_OBJ_FROM_PTR(&slot_objects[1]) };
    return mp_obj_new_list(MP_ARRAY_SIZE(both), both);
}
static MP_DEFINE_CONST_FUN_OBJ_0(slots_obj, slots);

// In Python each step of this would allocate a big integer.
static mp_obj_t fnv1a32(mp_obj_t data) {
    size_t bytes;
    const char *next = mp_obj_str_get_data(data, &bytes);
    uint32_t hash = 2166136261u;
    while (bytes--) {
        hash = (hash ^ (uint8_t)*next++) * 16777619u;
    }
    return mp_obj_new_int_from_uint(hash);
}
static MP_DEFINE_CONST_FUN_OBJ_1(fnv1a32_obj, fnv1a32);

// Whether the firmware has this name already, so that using it as a keyword costs no memory.
static mp_obj_t is_known_name(mp_obj_t name) {
    size_t bytes;
    const char *text = mp_obj_str_get_data(name, &bytes);
    return mp_obj_new_bool(qstr_find_strn(text, bytes) != MP_QSTRnull);
}
static MP_DEFINE_CONST_FUN_OBJ_1(is_known_name_obj, is_known_name);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__appvm) },
    { MP_ROM_QSTR(MP_QSTR_slots), MP_ROM_PTR(&slots_obj) },
    { MP_ROM_QSTR(MP_QSTR_fnv1a32), MP_ROM_PTR(&fnv1a32_obj) },
    { MP_ROM_QSTR(MP_QSTR_is_known_name), MP_ROM_PTR(&is_known_name_obj) },
    { MP_ROM_QSTR(MP_QSTR_MAILBOX_BYTES), MP_ROM_INT(APPVM_MAILBOX_BYTES) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t appvm_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__appvm, appvm_module);
