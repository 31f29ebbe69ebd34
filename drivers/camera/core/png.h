// The rows of a PNG, once they are inflated: undoing their filters, and taking pixels from them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PNG_PALETTE_BYTES (256 * 4)
#define PNG_ONE 65536 // A pixel's width, in the units of `left` and `step`.

typedef struct {
    int width, depth;       // `depth` is 1, 2, 4, 8 or 16 bits.
    int channels;           // 1 to 4. One is an index to the palette, even if the picture is grey.
    const uint8_t *palette; // Red, green, blue and alpha.
    int32_t key;            // The colour that is clear if there are three channels, or -1.
} png_format_t;

// With the filter's byte, which comes first.
size_t png_row_bytes(const png_format_t *format);

// `above` is the row before, already done, or zeros. Returns 0, or -EINVAL.
int png_unfilter(const png_format_t *format, uint8_t *row, const uint8_t *above);

// Writes `count` pixels, as ARGB8888 or RGB565. They must lie within the row.
void png_sample(const png_format_t *format, const uint8_t *row, int left, int step, uint8_t *to, int count, bool has_alpha);
