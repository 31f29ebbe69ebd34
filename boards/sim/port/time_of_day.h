// Included by extmod/modtime.c.
#include "py/mphal.h"
#include "shared/timeutils/timeutils.h"

static mp_uint_t seconds_since_2000(void) {
    return mp_hal_time_ns() / 1000000000;
}

static mp_obj_t mp_time_time_get(void) {
    return mp_obj_new_int_from_uint(seconds_since_2000());
}

#if MICROPY_VERSION < MICROPY_MAKE_VERSION(1, 29, 0)
MP_DECLARE_CONST_FUN_OBJ_VAR_BETWEEN(mp_time_localtime_obj);

static mp_obj_t mp_time_localtime_get(void) {
    return mp_call_function_1(MP_OBJ_FROM_PTR(&mp_time_localtime_obj), mp_time_time_get());
}
#else
static void mp_time_localtime_get(timeutils_struct_time_t *now) {
    timeutils_seconds_since_2000_to_struct_time(seconds_since_2000(), now);
}
#endif
