// A quick json.dumps for text. MicroPython's own sends each character through printf, which
// would hold the event loop for 4 ms a kilobyte. This writes the same bytes, a run at a time.
// CMakeLists.txt has the linker send the calls to this file, and the simulator does the same.
#include "py/objstr.h"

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
