// A quick json.dumps for text. MicroPython's own sends each character through printf, which
// would hold the event loop for 4 ms a kilobyte. This writes the same bytes, a run at a time.
// CMakeLists.txt has the linker send the calls to this file, and the simulator does the same.
#include "py/objstr.h"

#define LONG_BYTES 512

static void print_escaped(const mp_print_t *print, byte character) {
    switch (character) {
        case '"': mp_print_str(print, "\\\""); break;
        case '\\': mp_print_str(print, "\\\\"); break;
        case '\n': mp_print_str(print, "\\n"); break;
        case '\r': mp_print_str(print, "\\r"); break;
        case '\t': mp_print_str(print, "\\t"); break;
        default: mp_printf(print, "\\u%04x", character);
    }
}

void __wrap_mp_str_print_json(const mp_print_t *print, const byte *text, size_t size) {
    mp_print_str(print, "\"");
    for (const byte *end = text + size; text < end;) {
        const byte *run = text;
        while (text < end && *text >= ' ' && *text != '"' && *text != '\\') {
            text++;
        }
        print->print_strn(print->data, (const char *)run, text - run);
        if (text < end) {
            print_escaped(print, *text++);
        }
    }
    mp_print_str(print, "\"");
}

// A string that is being read or written grows by 16 bytes at a time, and each step crosses all
// of its blocks: 64 KB took half a second. These let a long one grow by an eighth.

void __real_vstr_add_byte(vstr_t *text, byte added);

static void make_room(vstr_t *text, size_t size) {
    if (text->len + size > text->alloc && text->len > LONG_BYTES && !text->fixed_buf) {
        vstr_hint_size(text, size + text->len / 8);
    }
}

void __wrap_vstr_add_byte(vstr_t *text, byte added) {
    make_room(text, 1);
    __real_vstr_add_byte(text, added);
}

static void add_printed(void *text, const char *added, size_t size) {
    make_room(text, size);
    vstr_add_strn(text, added, size);
}

void __wrap_vstr_init_print(vstr_t *text, size_t room, mp_print_t *print) {
    vstr_init(text, room);
    *print = (mp_print_t){text, add_printed};
}
