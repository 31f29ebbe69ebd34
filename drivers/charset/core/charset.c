// Where a bad sequence ends follows the WHATWG Encoding Standard, so none swallows the markup after it.
#include "charset.h"

#define INVALID UINT32_MAX
#define FIRST_IDEOGRAPH 0x4E00
#define RARE_IDEOGRAPHS (32 * 190 + 83 * 96 + 91) // 8140 to A0FE, then AA40 to FD9B.
#define FOUR_BYTE_BMP 39420
#define FOUR_BYTE_ASTRAL 189000 // The number of 90308130, which is U+10000.

typedef struct {
    uint32_t code;
    size_t size; // 0 if more bytes are needed.
} character_t;

static const character_t UNFINISHED = { INVALID, 0 };

static bool within(uint32_t value, uint32_t low, uint32_t high) {
    return low <= value && value <= high;
}

static uint32_t word(const uint8_t *table, size_t index) {
    return table[2 * index] | (uint32_t)table[2 * index + 1] << 8;
}

static uint32_t listed(const uint8_t *table, size_t index) {
    return word(table, index) ? word(table, index) : INVALID;
}

static character_t from_utf8(const uint8_t *at, size_t left) {
    if (!within(at[0], 0xC2, 0xF4)) {
        return (character_t){ INVALID, 1 };
    }
    size_t size = at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
    uint32_t code = at[0] & (0x7F >> size);
    // The second byte's range rules out overlong forms, surrogates and codes past Unicode.
    uint32_t low = at[0] == 0xE0 ? 0xA0 : at[0] == 0xF0 ? 0x90 : 0x80;
    uint32_t high = at[0] == 0xED ? 0x9F : at[0] == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < size; i++, low = 0x80, high = 0xBF) {
        if (i == left) {
            return UNFINISHED;
        }
        if (!within(at[i], low, high)) {
            return (character_t){ INVALID, i };
        }
        code = code << 6 | (at[i] & 0x3F);
    }
    return (character_t){ code, size };
}

static character_t from_utf16(const uint8_t *at, size_t left, bool is_big) {
    if (left < 2) {
        return UNFINISHED;
    }
    uint32_t first = at[is_big] | (uint32_t)at[!is_big] << 8;
    if (!within(first, 0xD800, 0xDBFF)) {
        return (character_t){ within(first, 0xDC00, 0xDFFF) ? INVALID : first, 2 };
    }
    if (left < 4) {
        return UNFINISHED;
    }
    uint32_t second = at[2 + is_big] | (uint32_t)at[2 + !is_big] << 8;
    if (!within(second, 0xDC00, 0xDFFF)) {
        return (character_t){ INVALID, 2 };
    }
    return (character_t){ 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF)), 4 };
}

static uint32_t rare_ideograph(const uint8_t *table, uint32_t number) {
    if (number >= RARE_IDEOGRAPHS) {
        return listed(table, GB_LAST + number - RARE_IDEOGRAPHS);
    }
    uint32_t block = 0;
    for (; block < GB_RARE - GB_COUNTS - 1 && number >= word(table, GB_COUNTS + block); block++) {
        number -= word(table, GB_COUNTS + block);
    }
    for (uint32_t bit = 256 * block; bit < 256 * (block + 1); bit++) {
        if (table[2 * GB_RARE + bit / 8] >> bit % 8 & 1 && number-- == 0) {
            return FIRST_IDEOGRAPH + bit;
        }
    }
    return INVALID;
}

static uint32_t two_byte_gb(const uint8_t *table, uint32_t row, uint32_t trail) {
    uint32_t cell = trail - (trail < 0x7F ? 0x40 : 0x41);
    if (row <= 0xA0) {
        return rare_ideograph(table, (row - 0x81) * 190 + cell);
    }
    if (row <= 0xA9) {
        return listed(table, GB_SYMBOLS + (row - 0xA1) * 190 + cell);
    }
    if (cell < 96) {
        return rare_ideograph(table, 32 * 190 + (row - 0xAA) * 96 + cell);
    }
    return within(row, 0xB0, 0xF7) ? listed(table, GB_COMMON + (row - 0xB0) * 94 + cell - 96) : INVALID;
}

static uint32_t four_byte_gb(const uint8_t *table, const uint8_t *at) {
    uint32_t number = (((at[0] - 0x81) * 10 + at[1] - '0') * 126 + at[2] - 0x81) * 10 + at[3] - '0';
    if (number >= FOUR_BYTE_BMP) {
        return within(number, FOUR_BYTE_ASTRAL, FOUR_BYTE_ASTRAL + 0xFFFFF) ? 0x10000 + number - FOUR_BYTE_ASTRAL : INVALID;
    }
    size_t run = GB_RANGES;
    while (run + 2 < GB_WORDS && word(table, run + 2) <= number) {
        run += 2;
    }
    return (word(table, run + 1) + number - word(table, run)) & 0xFFFF;
}

static character_t from_gb18030(const uint8_t *table, const uint8_t *at, size_t left) {
    if (!within(at[0], 0x81, 0xFE)) {
        return (character_t){ at[0] == 0x80 ? 0x20AC : INVALID, 1 }; // Windows put the euro there.
    }
    if (left < 2) {
        return UNFINISHED;
    }
    if (within(at[1], '0', '9')) {
        if ((left > 2 && !within(at[2], 0x81, 0xFE)) || (left > 3 && !within(at[3], '0', '9'))) {
            return (character_t){ INVALID, 1 };
        }
        return left < 4 ? UNFINISHED : (character_t){ four_byte_gb(table, at), 4 };
    }
    uint32_t code = within(at[1], 0x40, 0xFE) && at[1] != 0x7F ? two_byte_gb(table, at[0], at[1]) : INVALID;
    return (character_t){ code, code == INVALID && at[1] < 0x80 ? 1 : 2 };
}

static character_t next(charset_kind_t kind, const uint8_t *table, const uint8_t *at, size_t left) {
    if (kind == CHARSET_UTF16LE || kind == CHARSET_UTF16BE) {
        return from_utf16(at, left, kind == CHARSET_UTF16BE);
    }
    if (at[0] < 0x80) {
        return (character_t){ at[0], 1 };
    }
    if (kind == CHARSET_SINGLE) {
        return (character_t){ listed(table, at[0] - 0x80), 1 };
    }
    return kind == CHARSET_UTF8 ? from_utf8(at, left) : from_gb18030(table, at, left);
}

static size_t put_utf8(uint32_t code, uint8_t *out) {
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i; i--, code >>= 6) {
        out[i] = 0x80 | (code & 0x3F);
    }
    out[0] = (uint8_t)(size == 1 ? code : 0xFF00 >> size | code);
    return size;
}

size_t charset_table_size(charset_kind_t kind) {
    return 2 * (kind == CHARSET_SINGLE ? 128 : kind == CHARSET_GB18030 ? GB_WORDS : 0);
}

charset_result_t charset_decode(charset_kind_t kind, const uint8_t *table, const uint8_t *data, size_t size, bool is_last, uint8_t *out) {
    charset_result_t result = { 0, 0, 0 };
    while (result.read < size) {
        character_t found = next(kind, table, data + result.read, size - result.read);
        if (!found.size && !is_last) {
            break;
        }
        result.read = found.size ? result.read + found.size : size;
        result.invalid += found.code == INVALID;
        result.written += put_utf8(found.code == INVALID ? 0xFFFD : found.code, out + result.written);
    }
    return result;
}
