// Each test_*.c is a program: it runs its TESTs in order, and stops at the first CHECK that fails.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define TEST(name) \
    static void name(void); \
    __attribute__((constructor)) static void add_##name(void) { \
        tests[test_count++] = (test_t){#name, name}; \
    } \
    static void name(void)

#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(found, wanted) check_equal((found), (wanted), #found, __FILE__, __LINE__)

typedef struct {
    const char *name;
    void (*run)(void);
} test_t;

static test_t tests[64];
static int test_count;

static void check_equal(long long found, long long wanted, const char *what, const char *file, int line) {
    if (found != wanted) {
        fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, what, found, wanted);
        _Exit(EXIT_FAILURE);
    }
}

// A copy with nothing around it, so that the sanitizer sees a read past either end.
static inline void *exact_copy(const void *data, size_t size) {
    return memcpy(malloc(size), data, size);
}

int main(void) {
    for (int i = 0; i < test_count; i++) {
        fprintf(stderr, "%s\n", tests[i].name);
        tests[i].run();
    }
    return test_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
