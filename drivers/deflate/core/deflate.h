// Compresses to one DEFLATE block (RFC 1951) with Huffman codes of its own.
//
// MicroPython's compressor has only the fixed codes, and searches its whole window for each byte.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define DEFLATE_WINDOW 32768
#define DEFLATE_HASHES 4096
#define DEFLATE_SYMBOLS (286 + 30) // Literals and lengths, then distances.

// Working memory, too large for a stack.
typedef struct {
    uint16_t newest[DEFLATE_HASHES];  // The last position with each hash, modulo 65536.
    uint16_t earlier[DEFLATE_WINDOW]; // The one before each position.
    uint32_t counts[DEFLATE_SYMBOLS];
    uint16_t codes[DEFLATE_SYMBOLS];
    uint8_t lengths[DEFLATE_SYMBOLS];
    uint32_t weights[2 * DEFLATE_SYMBOLS]; // A Huffman tree's nodes.
    uint16_t parents[2 * DEFLATE_SYMBOLS];
} deflate_work_t;

// Chooses the codes for `data`, and returns how many bytes it compresses to.
size_t deflate_plan(deflate_work_t *work, const uint8_t *data, size_t size);

// Writes that many bytes. `work` and `data` are as deflate_plan left them.
void deflate_write(deflate_work_t *work, const uint8_t *data, size_t size, uint8_t *out);
