// The module _sim: the simulator board's door to its host. typings/_sim.pyi describes it.
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/sim_wire.h"
#include "py/mphal.h"
#include "py/runtime.h"
#include "sim.h"

static mp_obj_t option(mp_obj_t name) {
    const char *value = sim_option(mp_obj_str_get_str(name));
    return value ? mp_obj_new_str(value, strlen(value)) : mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(option_obj, option);

static mp_obj_t link_write(mp_obj_t fd_in, mp_obj_t data_in) {
    int fd = mp_obj_get_int(fd_in);
    mp_buffer_info_t data;
    mp_get_buffer_raise(data_in, &data, MP_BUFFER_READ);
    MP_THREAD_GIL_EXIT();
    int error = sim_write_all(fd, data.buf, data.len) ? 0 : errno;
    MP_THREAD_GIL_ENTER();
    if (error) {
        mp_raise_OSError(error);
    }
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(link_write_obj, link_write);

static mp_obj_t link_read(mp_obj_t fd_in, mp_obj_t max_bytes) {
    static __thread byte buffer[16384]; // Short replies then leave no large garbage on the heap.
    int fd = mp_obj_get_int(fd_in);
    size_t wanted = MIN((size_t)mp_obj_get_int(max_bytes), sizeof(buffer));
    ssize_t count;
    MP_HAL_RETRY_SYSCALL(count, read(fd, buffer, wanted), mp_raise_OSError(err));
    return mp_obj_new_bytes(buffer, count);
}
static MP_DEFINE_CONST_FUN_OBJ_2(link_read_obj, link_read);

static mp_obj_t wire(mp_obj_t name_in, mp_obj_t request_in, mp_obj_t reply_in) {
    const char *name = mp_obj_str_get_str(name_in);
    mp_buffer_info_t request, reply;
    mp_get_buffer_raise(request_in, &request, MP_BUFFER_READ);
    mp_get_buffer_raise(reply_in, &reply, MP_BUFFER_WRITE);
    MP_THREAD_GIL_EXIT();
    int length = sim_wire_call(name, request.buf, request.len, reply.buf, reply.len);
    MP_THREAD_GIL_ENTER();
    if (length < 0) {
        mp_raise_OSError(-length);
    }
    return MP_OBJ_NEW_SMALL_INT(length);
}
static MP_DEFINE_CONST_FUN_OBJ_3(wire_obj, wire);

static mp_obj_t on_interrupt(mp_obj_t handler) {
    sim_interrupts_handle_with(handler);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(on_interrupt_obj, on_interrupt);

static mp_obj_t cpu_us(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return mp_obj_new_int_from_ll(used.tv_sec * 1000000LL + used.tv_nsec / 1000);
}
static MP_DEFINE_CONST_FUN_OBJ_0(cpu_us_obj, cpu_us);

static mp_obj_t sockets_open(void) {
    return MP_OBJ_NEW_SMALL_INT(sim_sockets_open());
}
static MP_DEFINE_CONST_FUN_OBJ_0(sockets_open_obj, sockets_open);

static mp_obj_t set_time(mp_obj_t seconds_since_2000) {
    sim_clock_set(mp_obj_get_int(seconds_since_2000));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(set_time_obj, set_time);

static mp_obj_t reset(void) {
    _exit(SIM_EXIT_RESET);
}
static MP_DEFINE_CONST_FUN_OBJ_0(reset_obj, reset);

static mp_obj_t was_soft_reset(void) {
    return mp_obj_new_bool(sim_was_soft_reset);
}
static MP_DEFINE_CONST_FUN_OBJ_0(was_soft_reset_obj, was_soft_reset);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__sim) },
    { MP_ROM_QSTR(MP_QSTR_Disk), MP_ROM_PTR(&sim_disk_type) },
    { MP_ROM_QSTR(MP_QSTR_option), MP_ROM_PTR(&option_obj) },
    { MP_ROM_QSTR(MP_QSTR_write), MP_ROM_PTR(&link_write_obj) },
    { MP_ROM_QSTR(MP_QSTR_read), MP_ROM_PTR(&link_read_obj) },
    { MP_ROM_QSTR(MP_QSTR_wire), MP_ROM_PTR(&wire_obj) },
    { MP_ROM_QSTR(MP_QSTR_on_interrupt), MP_ROM_PTR(&on_interrupt_obj) },
    { MP_ROM_QSTR(MP_QSTR_cpu_us), MP_ROM_PTR(&cpu_us_obj) },
    { MP_ROM_QSTR(MP_QSTR_sockets_open), MP_ROM_PTR(&sockets_open_obj) },
    { MP_ROM_QSTR(MP_QSTR_set_time), MP_ROM_PTR(&set_time_obj) },
    { MP_ROM_QSTR(MP_QSTR_reset), MP_ROM_PTR(&reset_obj) },
    { MP_ROM_QSTR(MP_QSTR_was_soft_reset), MP_ROM_PTR(&was_soft_reset_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t sim_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__sim, sim_module);
