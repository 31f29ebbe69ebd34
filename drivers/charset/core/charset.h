// Turns text in a character set into valid UTF-8, with U+FFFD for what is not valid in it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHARSET_MAX_GROWTH 3 // Bytes written for each one read.

typedef enum { CHARSET_UTF8, CHARSET_UTF16LE, CHARSET_UTF16BE, CHARSET_SINGLE, CHARSET_GB18030, CHARSET_KINDS } charset_kind_t;

// A table is of 16-bit little-endian words, with 0 for no character. host/tabclaw/generate/charsets.py writes them.
// A single-byte set's has the characters from 0x80. GB18030's has these parts, each given by its first word:
enum {
    GB_SYMBOLS = 0,                   // Rows A1 to A9, whole.
    GB_COMMON = GB_SYMBOLS + 9 * 190, // GB2312's ideographs: rows B0 to F7, from cell A1.
    GB_LAST = GB_COMMON + 72 * 94,    // FD9C to FEA0.
    GB_COUNTS = GB_LAST + 101,        // How many bits are set in each 256 of the next part.
    GB_RARE = GB_COUNTS + 82,         // A bit for each ideograph from U+4E00 that GBK adds, as it does in order.
    GB_RANGES = GB_RARE + 82 * 16,    // Four-byte codes: the number and the character that start each run.
    GB_WORDS = GB_RANGES + 2 * 206,
};

typedef struct {
    size_t read; // Unless the text has ended, a character that is not whole yet is left.
    size_t written;
    size_t invalid; // How many times U+FFFD was put in.
} charset_result_t;

size_t charset_table_size(charset_kind_t kind);

// `out` has room for CHARSET_MAX_GROWTH times `size`.
charset_result_t charset_decode(charset_kind_t kind, const uint8_t *table, const uint8_t *data, size_t size, bool is_last, uint8_t *out);
