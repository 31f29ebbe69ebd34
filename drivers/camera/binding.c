// The module _camera. typings/_camera.pyi describes it.
#include <stdlib.h>
#include <string.h>

#include "camera/core/camera.h"
#include "camera/core/png.h"
#include "camera/video.h"
#include "common/binding.h"
#include "mbedtls/base64.h"
#include "py/mperrno.h"
#include "py/smallint.h"

static camera_t camera;

// The JPEG that is to be decoded. Python's heap cannot be relied on for megabytes in one piece.
static struct {
    uint8_t *bytes;
    size_t size, filled;
} file;

// From three arguments: pixels, width, height.
static picture_t picture_in(const mp_obj_t *args) {
    int width = binding_int(args[1], 1, PICTURE_MAX_SIDE), height = binding_int(args[2], 1, PICTURE_MAX_SIDE);
    return (picture_t){binding_buffer(args[0], MP_BUFFER_WRITE, width * height * sizeof(uint16_t)), width, height, width};
}

static mp_obj_t start(void) {
    BINDING_CHECK_UNLOCKED(camera_start(&camera));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(start_obj, start);

static mp_obj_t stop(void) {
    camera_stop(&camera);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(stop_obj, stop);

static mp_obj_t preview_into(size_t n_args, const mp_obj_t *args) {
    (void)n_args;
    picture_t to = picture_in(args);
    return mp_obj_new_bool(camera_preview(&camera, &to, mp_obj_is_true(args[3])));
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(preview_into_obj, 4, 4, preview_into);

static mp_obj_t shoot(mp_obj_t quarter_turns_in) {
    unsigned quarter_turns = binding_int(quarter_turns_in, 0, 3);
    BINDING_CHECK_UNLOCKED(camera_shoot(&camera, quarter_turns));
    return MP_OBJ_NEW_SMALL_INT(camera.jpeg_size);
}
static MP_DEFINE_CONST_FUN_OBJ_1(shoot_obj, shoot);

static mp_obj_t photo_into(mp_obj_t piece_in, mp_obj_t offset_in) {
    mp_buffer_info_t piece;
    mp_get_buffer_raise(piece_in, &piece, MP_BUFFER_WRITE);
    size_t offset = binding_int(offset_in, 0, (mp_int_t)camera.jpeg_size - 1);
    size_t size = MIN(piece.len, camera.jpeg_size - offset);
    memcpy(piece.buf, camera.jpeg + offset, size);
    return MP_OBJ_NEW_SMALL_INT(size);
}
static MP_DEFINE_CONST_FUN_OBJ_2(photo_into_obj, photo_into);

static mp_obj_t drop_file(void) {
    free(file.bytes);
    memset(&file, 0, sizeof(file));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(drop_file_obj, drop_file);

static mp_obj_t begin_file(mp_obj_t size_in) {
    size_t size = binding_int(size_in, 1, MP_SMALL_INT_MAX);
    drop_file();
    file.bytes = video_new_file(size);
    binding_check(file.bytes ? 0 : -MP_ENOMEM);
    file.size = size;
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(begin_file_obj, begin_file);

static mp_obj_t add_to_file(mp_obj_t piece_in) {
    mp_buffer_info_t piece;
    mp_get_buffer_raise(piece_in, &piece, MP_BUFFER_READ);
    binding_check(file.bytes && piece.len <= file.size - file.filled ? 0 : -MP_EINVAL);
    memcpy(file.bytes + file.filled, piece.buf, piece.len);
    file.filled += piece.len;
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(add_to_file_obj, add_to_file);

static mp_obj_t measure_file(void) {
    picture_t whole;
    binding_check(picture_measure_jpeg(&whole, file.bytes, file.filled));
    return mp_obj_new_tuple(2, (mp_obj_t[]){MP_OBJ_NEW_SMALL_INT(whole.width), MP_OBJ_NEW_SMALL_INT(whole.height)});
}
static MP_DEFINE_CONST_FUN_OBJ_0(measure_file_obj, measure_file);

static mp_obj_t decode_into(size_t n_args, const mp_obj_t *args) {
    (void)n_args;
    picture_t to = picture_in(args);
    unsigned quarter_turns = binding_int(args[3], 0, 3);
    bool mirror = mp_obj_is_true(args[4]);
    BINDING_CHECK_UNLOCKED(camera_show_jpeg(&to, file.bytes, file.filled, quarter_turns, mirror));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(decode_into_obj, 5, 5, decode_into);

static mp_obj_t dim(size_t n_args, const mp_obj_t *args) {
    (void)n_args;
    picture_t picture = picture_in(args);
    picture_dim(&picture, binding_int(args[3], 0, 100));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(dim_obj, 4, 4, dim);

static mp_obj_t encode(mp_obj_t pixels, mp_obj_t width, mp_obj_t height) {
    picture_t from = picture_in((mp_obj_t[]){pixels, width, height});
    drop_file();
    size_t size = 0;
    BINDING_CHECK_UNLOCKED(camera_encode(&from, &file.bytes, &size));
    return mp_obj_new_bytes(file.bytes, size);
}
static MP_DEFINE_CONST_FUN_OBJ_3(encode_obj, encode);

// From a tuple: width, depth, channels, palette, key.
static png_format_t png_format_in(mp_obj_t format) {
    mp_obj_t *fields;
    mp_obj_get_array_fixed_n(format, 5, &fields);
    return (png_format_t){
        binding_int(fields[0], 1, PICTURE_MAX_SIDE), binding_int(fields[1], 1, 16), binding_int(fields[2], 1, 4),
        binding_buffer(fields[3], MP_BUFFER_READ, PNG_PALETTE_BYTES), mp_obj_get_int(fields[4]),
    };
}

static mp_obj_t unfilter_png(mp_obj_t format_in, mp_obj_t row, mp_obj_t above) {
    png_format_t format = png_format_in(format_in);
    size_t size = png_row_bytes(&format);
    binding_check(png_unfilter(&format, binding_buffer(row, MP_BUFFER_WRITE, size), binding_buffer(above, MP_BUFFER_READ, size)));
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_3(unfilter_png_obj, unfilter_png);

// sample_png(format, row, left, step, pixels, has_alpha)
static mp_obj_t sample_png(size_t n_args, const mp_obj_t *args) {
    (void)n_args;
    png_format_t format = png_format_in(args[0]);
    const uint8_t *row = binding_buffer(args[1], MP_BUFFER_READ, png_row_bytes(&format));
    mp_buffer_info_t to;
    mp_get_buffer_raise(args[4], &to, MP_BUFFER_WRITE);
    bool has_alpha = mp_obj_is_true(args[5]);
    int count = to.len / (has_alpha ? 4 : 2), last = format.width * PNG_ONE - 1, left = binding_int(args[2], 0, last);
    int step = binding_int(args[3], 0, count > 1 ? (last - left) / (count - 1) : MP_SMALL_INT_MAX);
    png_sample(&format, row, left, step, to.buf, count, has_alpha);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(sample_png_obj, 6, 6, sample_png);

static mp_obj_t base64_into(mp_obj_t text_in, mp_obj_t data_in) {
    mp_buffer_info_t text, data;
    mp_get_buffer_raise(text_in, &text, MP_BUFFER_WRITE);
    mp_get_buffer_raise(data_in, &data, MP_BUFFER_READ);
    size_t size;
    if (mbedtls_base64_encode(text.buf, text.len, &size, data.buf, data.len)) {
        mp_raise_ValueError(MP_ERROR_TEXT("buffer too small"));
    }
    return MP_OBJ_NEW_SMALL_INT(size);
}
static MP_DEFINE_CONST_FUN_OBJ_2(base64_into_obj, base64_into);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__camera) },
    { MP_ROM_QSTR(MP_QSTR_start), MP_ROM_PTR(&start_obj) },
    { MP_ROM_QSTR(MP_QSTR_stop), MP_ROM_PTR(&stop_obj) },
    { MP_ROM_QSTR(MP_QSTR_preview_into), MP_ROM_PTR(&preview_into_obj) },
    { MP_ROM_QSTR(MP_QSTR_shoot), MP_ROM_PTR(&shoot_obj) },
    { MP_ROM_QSTR(MP_QSTR_photo_into), MP_ROM_PTR(&photo_into_obj) },
    { MP_ROM_QSTR(MP_QSTR_begin_file), MP_ROM_PTR(&begin_file_obj) },
    { MP_ROM_QSTR(MP_QSTR_add_to_file), MP_ROM_PTR(&add_to_file_obj) },
    { MP_ROM_QSTR(MP_QSTR_drop_file), MP_ROM_PTR(&drop_file_obj) },
    { MP_ROM_QSTR(MP_QSTR_decode_into), MP_ROM_PTR(&decode_into_obj) },
    { MP_ROM_QSTR(MP_QSTR_measure_file), MP_ROM_PTR(&measure_file_obj) },
    { MP_ROM_QSTR(MP_QSTR_dim), MP_ROM_PTR(&dim_obj) },
    { MP_ROM_QSTR(MP_QSTR_encode), MP_ROM_PTR(&encode_obj) },
    { MP_ROM_QSTR(MP_QSTR_unfilter_png), MP_ROM_PTR(&unfilter_png_obj) },
    { MP_ROM_QSTR(MP_QSTR_sample_png), MP_ROM_PTR(&sample_png_obj) },
    { MP_ROM_QSTR(MP_QSTR_base64_into), MP_ROM_PTR(&base64_into_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t camera_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__camera, camera_module);
