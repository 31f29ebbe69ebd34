// --trace FILE: where the device's time went, in each turn of the event loop.
// host/tabclaw/sim/trace.py reads it, and gives the format.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "pace.h"

struct place {
    const char *file, *name;
    place_t *first_callee, *sibling, *next_in_turn;
    unsigned number, calls;
    int64_t ns;
    bool is_in_turn;
};

static FILE *out;
static place_t root, *in_turn;
static unsigned last_number;

place_t *trace_open(const char *path) {
    if (path && !(out = fopen(path, "w"))) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return &root;
}

void trace_add(place_t *place, int64_t ns) {
    if (out) {
        place->ns += ns;
        if (!place->is_in_turn) {
            place->is_in_turn = true;
            place->next_in_turn = in_turn;
            in_turn = place;
        }
    }
}

place_t *trace_enter(place_t *caller, const char *file, const char *name) {
    if (!out) {
        return caller;
    }
    place_t *place = caller->first_callee;
    while (place && (place->name != name || place->file != file)) {
        place = place->sibling;
    }
    if (!place) {
        if (!(place = malloc(sizeof(*place)))) {
            abort();
        }
        *place = (place_t) { file, name, .sibling = caller->first_callee, .number = ++last_number };
        caller->first_callee = place;
        fprintf(out, file ? "P %u %u %s:%s\n" : "P %u %u %s[%s]\n", place->number, caller->number,
            file ? file : "", name);
    }
    place->calls++;
    return place;
}

void trace_end_turn(int64_t device_ns, int64_t origin_ns) {
    if (!in_turn) {
        return;
    }
    fprintf(out, "T %" PRId64 " %" PRId64, device_ns, origin_ns);
    for (; in_turn; in_turn = in_turn->next_in_turn) {
        fprintf(out, " %u %" PRId64 " %u", in_turn->number, in_turn->ns, in_turn->calls);
        in_turn->ns = in_turn->calls = in_turn->is_in_turn = 0;
    }
    fputc('\n', out);
    fflush(out);
}
