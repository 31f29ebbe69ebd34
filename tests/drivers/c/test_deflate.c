// That what it writes inflates again is checked against zlib, in tests/memory/test_archive.py.
#include "check.h"
#include "deflate/core/deflate.h"

static deflate_work_t work;
static uint8_t data[200000];

// Both buffers are exact, so the sanitizer sees a plan that is too small.
static size_t compressed(size_t size) {
    uint8_t *in = exact_copy(data, size);
    size_t planned = deflate_plan(&work, in, size);
    uint8_t *out = malloc(planned);
    deflate_write(&work, in, size, out);
    free(in);
    free(out);
    return planned;
}

TEST(short_data_costs_only_the_header) {
    for (size_t size = 0; size < 300; size++) {
        CHECK(compressed(size) < 180);
    }
}

TEST(a_run_longer_than_the_window_shrinks_to_nearly_nothing) {
    CHECK(compressed(sizeof(data)) < 400);
}

TEST(noise_hardly_grows) {
    for (size_t i = 0; i < sizeof(data); i++) {
        data[i] = rand() >> 8;
    }
    CHECK(compressed(sizeof(data)) < sizeof(data) + 400);
}

TEST(no_code_is_longer_than_the_format_allows) {
    for (size_t i = 0; i < sizeof(data); i++) { // Noise, and ever rarer bytes among it.
        data[i] = i % 2 ? rand() >> 8 & 127 : 128 + __builtin_ctz(i / 2 + 1);
    }
    compressed(sizeof(data));
    for (size_t symbol = 0; symbol < DEFLATE_SYMBOLS; symbol++) {
        CHECK(work.lengths[symbol] <= 15);
    }
}
