// The data is matched twice, to count its symbols and then to write them, so none is stored.
#include "deflate.h"

#include <string.h>

#define END_OF_BLOCK 256
#define DISTANCES 286 // The first distance symbol.
#define MIN_MATCH 4   // In prose, a match of three costs more than its letters.
#define MAX_MATCH 258
#define MAX_TRIES 16
#define MAX_CODE_BITS 15

typedef struct {
    deflate_work_t *work;
    uint8_t *out; // NULL while counting.
    size_t bits;
} sink_t;

typedef struct {
    size_t length, distance;
} match_t;

static void put_bits(sink_t *sink, uint32_t value, unsigned count) {
    for (unsigned i = 0; sink->out && i < count; i++) {
        size_t at = sink->bits + i;
        sink->out[at / 8] = (at % 8 ? sink->out[at / 8] : 0) | (value >> i & 1) << at % 8;
    }
    sink->bits += count;
}

static void put_symbol(sink_t *sink, unsigned symbol) {
    if (sink->out) {
        put_bits(sink, sink->work->codes[symbol], sink->work->lengths[symbol]);
    } else {
        sink->work->counts[symbol]++;
    }
}

// Lengths and distances: each `group` symbols cover twice the range of the last, by one more bit.
static void put_ranged(sink_t *sink, unsigned first_symbol, unsigned group, uint32_t value) {
    unsigned extra = 0;
    while (value >> extra >= 2 * group) {
        extra++;
    }
    put_symbol(sink, first_symbol + group * extra + (value >> extra));
    put_bits(sink, value, extra);
}

static void put_match(sink_t *sink, match_t match) {
    if (match.length == MAX_MATCH) {
        put_symbol(sink, DISTANCES - 1);
    } else {
        put_ranged(sink, END_OF_BLOCK + 1, 4, match.length - 3);
    }
    put_ranged(sink, DISTANCES, 2, match.distance - 1);
}

// Records the position, and looks for its longest match among the last `tries` like it.
static match_t visit(deflate_work_t *work, const uint8_t *data, size_t size, size_t at, int tries) {
    match_t best = {0, 0};
    if (at + MIN_MATCH > size) {
        return best;
    }
    const uint8_t *here = data + at;
    uint32_t word = here[0] | here[1] << 8 | here[2] << 16 | (uint32_t)here[3] << 24;
    uint16_t *newest = &work->newest[(word * 2654435761u >> 16) % DEFLATE_HASHES];
    uint16_t other = work->earlier[at % DEFLATE_WINDOW] = *newest;
    *newest = (uint16_t)at;
    size_t most = size - at < MAX_MATCH ? size - at : MAX_MATCH;
    for (size_t last = 0; tries-- > 0; other = work->earlier[other % DEFLATE_WINDOW]) {
        size_t distance = (uint16_t)(at - other), length = 0;
        if (distance <= last || distance >= DEFLATE_WINDOW) {
            break;
        }
        while (length < most && here[length] == (here - distance)[length]) {
            length++;
        }
        if (length >= MIN_MATCH && length > best.length) {
            best = (match_t){length, distance};
        }
        last = distance;
    }
    return best;
}

static void put_data(sink_t *sink, const uint8_t *data, size_t size) {
    deflate_work_t *work = sink->work;
    memset(work->newest, 0, sizeof(work->newest));
    match_t match = visit(work, data, size, 0, MAX_TRIES);
    for (size_t at = 0; at < size;) {
        match_t next = visit(work, data, size, at + 1, MAX_TRIES);
        if (!match.length || next.length > match.length) {
            put_symbol(sink, data[at++]);
            match = next;
            continue;
        }
        put_match(sink, match);
        for (size_t i = 2; i < match.length; i++) {
            visit(work, data, size, at + i, 0);
        }
        at += match.length;
        match = visit(work, data, size, at, MAX_TRIES);
    }
    put_symbol(sink, END_OF_BLOCK);
}

// The lightest node that is in use and has no parent yet, or -1.
static int lightest(const deflate_work_t *work, int nodes) {
    int found = -1;
    for (int node = 0; node < nodes; node++) {
        if (work->weights[node] && !work->parents[node] && (found < 0 || work->weights[node] < work->weights[found])) {
            found = node;
        }
    }
    return found;
}

// Huffman's code lengths, with no symbol taken as rarer than `floor`. Returns the longest.
static unsigned measure(deflate_work_t *work, int first, int count, uint32_t floor) {
    int nodes = count, unjoined = 0;
    memset(work->parents, 0, sizeof(work->parents));
    for (int i = 0; i < count; i++) {
        uint32_t uses = work->counts[first + i];
        work->weights[i] = uses || i < 2 ? uses + floor : 0; // A code needs two symbols.
        unjoined += work->weights[i] > 0;
    }
    for (; unjoined > 1; unjoined--, nodes++) {
        work->weights[nodes] = 0;
        for (int side = 0; side < 2; side++) {
            int child = lightest(work, nodes);
            work->parents[child] = nodes;
            work->weights[nodes] += work->weights[child];
        }
    }
    unsigned longest = 0;
    for (int i = 0; i < count; i++) {
        unsigned length = 0;
        for (int node = i; work->parents[node]; node = work->parents[node]) {
            length++;
        }
        work->lengths[first + i] = length;
        longest = length > longest ? length : longest;
    }
    return longest;
}

static uint16_t reversed(unsigned code, unsigned bits) {
    unsigned result = 0;
    for (; bits; bits--, code >>= 1) {
        result = result << 1 | (code & 1);
    }
    return result;
}

static void choose_codes(deflate_work_t *work, int first, int count) {
    for (uint32_t floor = 1; measure(work, first, count, floor) > MAX_CODE_BITS;) {
        floor *= 4;
    }
    unsigned code = 0;
    for (unsigned bits = 1; bits <= MAX_CODE_BITS; bits++, code <<= 1) {
        for (int symbol = first; symbol < first + count; symbol++) {
            if (work->lengths[symbol] == bits) {
                work->codes[symbol] = reversed(code++, bits);
            }
        }
    }
}

// Each code length goes as four plain bits. Runs would save a hundred bytes at most.
static void put_header(sink_t *sink) {
    put_bits(sink, 1 | 2 << 1, 3); // The last block, with its own codes.
    put_bits(sink, DISTANCES - 257, 5);
    put_bits(sink, DEFLATE_SYMBOLS - DISTANCES - 1, 5);
    put_bits(sink, 19 - 4, 4);
    for (int i = 0; i < 19; i++) {
        put_bits(sink, i < 3 ? 0 : 4, 3); // The three symbols for runs come first.
    }
    for (int symbol = 0; symbol < DEFLATE_SYMBOLS; symbol++) {
        put_bits(sink, reversed(sink->work->lengths[symbol], 4), 4);
    }
}

size_t deflate_plan(deflate_work_t *work, const uint8_t *data, size_t size) {
    sink_t sink = {work, NULL, 0};
    memset(work->counts, 0, sizeof(work->counts));
    put_data(&sink, data, size);
    choose_codes(work, 0, DISTANCES);
    choose_codes(work, DISTANCES, DEFLATE_SYMBOLS - DISTANCES);
    put_header(&sink);
    for (int symbol = 0; symbol < DEFLATE_SYMBOLS; symbol++) {
        sink.bits += work->counts[symbol] * work->lengths[symbol];
    }
    return (sink.bits + 7) / 8;
}

void deflate_write(deflate_work_t *work, const uint8_t *data, size_t size, uint8_t *out) {
    sink_t sink = {work, out, 0};
    put_header(&sink);
    put_data(&sink, data, size);
}
