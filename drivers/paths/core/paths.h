// Which paths may be used on the card. FAT has many spellings for one name; only the plain one passes.
#pragma once

#include <stddef.h>

#define PATHS_MAX_BYTES 2000
#define PATHS_MAX_NAME_UNITS 255 // Of UTF-16, as FAT counts.
#define PATHS_MAX_DEPTH 8

typedef struct {
    const char *start;
    size_t size;
} paths_text_t;

// Takes a path in UTF-8 that is relative to `root`, or absolute and inside it, and leaves it relative.
// Returns NULL, or else a sentence that names the rule that it breaks.
const char *paths_within(paths_text_t root, paths_text_t *path);
