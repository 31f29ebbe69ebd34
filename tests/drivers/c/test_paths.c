#include "check.h"
#include "paths/core/paths.h"

static char relative[PATHS_MAX_BYTES + 1];

static const char *fault_of_bytes(const char *path, size_t size) {
    char *copy = exact_copy(path, size);
    paths_text_t text = {copy, size};
    const char *fault = paths_within((paths_text_t){"/sdcard/agent", 13}, &text);
    if (!fault) {
        snprintf(relative, sizeof(relative), "%.*s", (int)text.size, text.size ? text.start : "");
    }
    free(copy);
    return fault;
}

static int gives(const char *path, const char *wanted) {
    return !fault_of_bytes(path, strlen(path)) && strcmp(relative, wanted) == 0;
}

static int is_refused(const char *path, const char *reason) {
    const char *fault = fault_of_bytes(path, strlen(path));
    return fault && strstr(fault, reason);
}

TEST(each_spelling_of_a_place_in_the_folder_becomes_the_plain_one) {
    CHECK(gives("logs/a.txt", "logs/a.txt"));
    CHECK(gives("./logs/", "logs"));
    CHECK(gives("/SDCard/Agent/Logs", "Logs"));
    CHECK(gives("/sdcard/agent", "") && gives("/sdcard/agent/", "") && gives(".", "") && gives("", ""));
}

TEST(nothing_leads_out_of_the_folder) {
    CHECK(is_refused("/sdcard", "outside") && is_refused("/", "outside"));
    CHECK(is_refused("/sdcard/agents/a", "outside"));
    CHECK(is_refused("..", "'..'") && is_refused("a/../../b", "'..'"));
    CHECK(is_refused("/sdcard/agent//flash", "two slashes"));
    CHECK(is_refused("..\\media", "any of"));
    CHECK(fault_of_bytes("a\0b", 3));
}

TEST(names_that_fat_or_windows_would_change_are_refused) {
    CHECK(is_refused("a.", "end with") && is_refused("a ", "end with") && is_refused("a/./b", "end with"));
    CHECK(is_refused("a.Tmp~", "half written") && is_refused("a\x7f", "control"));
    CHECK(gives(".a/ b~", ".a/ b~") && gives("caf\xc3\xa9", "caf\xc3\xa9"));
    CHECK(is_refused("NUL", "Windows") && is_refused("logs/com1.txt", "Windows"));
    CHECK(gives("com0", "com0") && gives("console.txt", "console.txt"));
}

TEST(each_limit_is_exact) {
    char path[PATHS_MAX_BYTES + 1];
    memset(path, 'a', sizeof(path));
    CHECK(!fault_of_bytes(path, PATHS_MAX_NAME_UNITS));
    CHECK(fault_of_bytes(path, PATHS_MAX_NAME_UNITS + 1));
    memcpy(path, "\xf0\x9f\x99\x82", 4); // Four bytes, and two units.
    CHECK(!fault_of_bytes(path, PATHS_MAX_NAME_UNITS + 2));
    CHECK(fault_of_bytes(path, PATHS_MAX_NAME_UNITS + 3));
    for (size_t at = 250; at < PATHS_MAX_BYTES; at += 250) {
        path[at] = '/';
    }
    CHECK(!fault_of_bytes(path, PATHS_MAX_BYTES));
    CHECK(fault_of_bytes(path, PATHS_MAX_BYTES + 1));
    CHECK(gives("1/2/3/4/5/6/7/8/", "1/2/3/4/5/6/7/8"));
    CHECK(is_refused("1/2/3/4/5/6/7/8/9", "deep"));
}
