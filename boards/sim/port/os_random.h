// Included by extmod/modos.c, which has its own os.urandom from MicroPython 1.29.
#include "py/mphal.h"

#if MICROPY_VERSION < MICROPY_MAKE_VERSION(1, 29, 0)
static mp_obj_t mp_os_urandom(mp_obj_t count) {
    vstr_t bytes;
    vstr_init_len(&bytes, mp_obj_get_int(count));
    mp_hal_get_random(bytes.len, bytes.buf);
    return mp_obj_new_bytes_from_vstr(&bytes);
}
static MP_DEFINE_CONST_FUN_OBJ_1(mp_os_urandom_obj, mp_os_urandom);
#endif
