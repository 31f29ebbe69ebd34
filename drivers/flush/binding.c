// The module _flush, which only the Tab5 has. typings/_flush.pyi describes it.
#include "display/esp.h"
#include "esp_heap_caps.h"
#include "lvgl.h"
#include "py/runtime.h"

#define CANVAS_BYTES (FRAME_HEIGHT * sizeof(frame_row_t))
#define CACHE_LINE_BYTES 128

// LVGL draws here, so that the panel shows nothing half drawn. It outlasts a soft reset.
static uint16_t *canvas;
static int turns;

static void flush(lv_display_t *display, const lv_area_t *area, uint8_t *pixels) {
    (void)pixels; // In direct mode, the whole canvas.
    display_present(canvas, (frame_area_t){ area->x1, area->y1, area->x2, area->y2 }, turns);
    lv_display_flush_ready(display);
}

static mp_obj_t attach(mp_obj_t turns_in) {
    if (!canvas && !(canvas = heap_caps_aligned_alloc(CACHE_LINE_BYTES, CANVAS_BYTES, MALLOC_CAP_SPIRAM))) {
        mp_raise_type(&mp_type_MemoryError);
    }
    lv_display_t *display = lv_display_get_default();
    turns = mp_obj_get_int(turns_in);
    lv_display_set_resolution(display, frame_picture_width(turns), frame_picture_height(turns));
    lv_display_set_color_format(display, LV_COLOR_FORMAT_RGB565);
    lv_display_set_buffers(display, canvas, NULL, CANVAS_BYTES, LV_DISPLAY_RENDER_MODE_DIRECT);
    lv_display_set_flush_cb(display, flush);
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_1(attach_obj, attach);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__flush) },
    { MP_ROM_QSTR(MP_QSTR_attach), MP_ROM_PTR(&attach_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t flush_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__flush, flush_module);
