// That each table gives the right characters is checked against Python's codecs, in tests/system/test_charsets.py.
#include "charset/core/charset.h"
#include "check.h"

static uint8_t written[64];

// Every buffer is exact, so the sanitizer sees any step outside one.
static charset_result_t decode(charset_kind_t kind, const uint8_t *table, const void *text, size_t size, bool is_last) {
    uint8_t *data = exact_copy(text, size), *out = malloc(CHARSET_MAX_GROWTH * size);
    charset_result_t result = charset_decode(kind, table, data, size, is_last, out);
    memcpy(written, out, result.written);
    free(data);
    free(out);
    return result;
}

TEST(half_a_character_waits_unless_the_text_has_ended) {
    charset_result_t result = decode(CHARSET_UTF8, NULL, "a\xE2\x82", 3, false);
    CHECK(result.read == 1 && result.written == 1 && result.invalid == 0);
    result = decode(CHARSET_UTF8, NULL, "a\xE2\x82", 3, true);
    CHECK(result.read == 3 && result.invalid == 1 && !memcmp(written, "a\xEF\xBF\xBD", 4));
}

TEST(a_pair_of_surrogates_is_one_character) {
    CHECK_EQUAL(decode(CHARSET_UTF16BE, NULL, "\xD8\x3D\xDE\x00", 4, true).written, 4);
    CHECK(!memcmp(written, "\xF0\x9F\x98\x80", 4));
}

TEST(no_input_and_no_table_leads_outside_a_buffer) {
    for (charset_kind_t kind = 0; kind < CHARSET_KINDS; kind++) {
        for (int fill = 0; fill < 256; fill += 85) {
            uint8_t *table = memset(malloc(charset_table_size(kind) + !charset_table_size(kind)), fill, charset_table_size(kind));
            for (uint32_t pair = 0x8000; pair <= 0xFFFF; pair++) {
                uint8_t text[] = { pair >> 8, pair & 0xFF, 0x81 + rand() % 127, '0' + rand() % 11 };
                size_t size = 2 + pair % 3;
                CHECK_EQUAL(decode(kind, table, text, size, true).read, size);
            }
            free(table);
        }
    }
}
