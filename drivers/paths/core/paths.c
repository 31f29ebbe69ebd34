#include "paths.h"

#include <stdbool.h>
#include <string.h>

#define QUOTED(number) #number
#define IN_WORDS(limit) QUOTED(limit)

static char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool starts_with(paths_text_t text, const char *prefix, size_t size) {
    size_t same = 0;
    while (same < size && same < text.size && lower(text.start[same]) == lower(prefix[same])) {
        same++;
    }
    return same == size;
}

static void skip(paths_text_t *text, size_t size) {
    text->start += size;
    text->size -= size;
}

static bool ends_with(paths_text_t text, const char *ending, size_t size) {
    return text.size >= size && starts_with((paths_text_t){text.start + text.size - size, size}, ending, size);
}

static paths_text_t before(paths_text_t text, char mark) {
    const char *found = memchr(text.start, mark, text.size);
    return (paths_text_t){text.start, found ? (size_t)(found - text.start) : text.size};
}

// Windows can neither open nor delete such a file, whatever its extension.
static bool is_device(paths_text_t name) {
    paths_text_t stem = before(name, '.');
    if (stem.size == 4 && stem.start[3] >= '1' && stem.start[3] <= '9') {
        return starts_with(stem, "com", 3) || starts_with(stem, "lpt", 3);
    }
    return stem.size == 3 && (starts_with(stem, "con", 3) || starts_with(stem, "prn", 3) ||
                              starts_with(stem, "aux", 3) || starts_with(stem, "nul", 3));
}

static const char *check_name(paths_text_t name) {
    if (name.size == 0) {
        return "A path cannot hold two slashes in a row.";
    }
    if (name.size == 2 && starts_with(name, "..", 2)) {
        return "A path cannot hold '..'.";
    }
    size_t units = 0;
    for (size_t i = 0; i < name.size; i++) {
        unsigned char letter = name.start[i];
        units += ((letter & 0xC0) != 0x80) + (letter >= 0xF0);
        if (letter < ' ' || letter == 0x7F) {
            return "A name cannot hold a control character, such as a tab or a line break.";
        }
        if (strchr("\\:*?\"<>|", letter)) {
            return "A name cannot hold any of \\ : * ? \" < > |";
        }
    }
    if (units > PATHS_MAX_NAME_UNITS) {
        return "A name has at most " IN_WORDS(PATHS_MAX_NAME_UNITS) " characters, and an emoji counts as two.";
    }
    if (ends_with(name, ".", 1) || ends_with(name, " ", 1)) {
        return "A name cannot end with a dot or a space, as FAT would drop it.";
    }
    if (ends_with(name, ".tmp~", 5)) {
        return "A name cannot end in .tmp~, which marks a file that is half written.";
    }
    return is_device(name) ? "Windows keeps that name for a device." : NULL;
}

const char *paths_within(paths_text_t root, paths_text_t *path) {
    if (starts_with(*path, "/", 1)) {
        if (!starts_with(*path, root.start, root.size) || (path->size > root.size && path->start[root.size] != '/')) {
            return "That path is outside the folder. Give one that is relative to it.";
        }
        skip(path, path->size > root.size ? root.size + 1 : root.size);
    } else if (starts_with(*path, "./", 2) || (path->size == 1 && path->start[0] == '.')) {
        skip(path, path->size == 1 ? 1 : 2);
    }
    if (path->size > PATHS_MAX_BYTES) {
        return "A path has at most " IN_WORDS(PATHS_MAX_BYTES) " bytes.";
    }
    paths_text_t rest = *path;
    for (int depth = 1; rest.size; depth++) {
        paths_text_t name = before(rest, '/');
        const char *fault = check_name(name);
        if (fault) {
            return fault;
        }
        if (depth > PATHS_MAX_DEPTH) {
            return "A path is at most " IN_WORDS(PATHS_MAX_DEPTH) " names deep.";
        }
        skip(&rest, name.size < rest.size ? name.size + 1 : name.size);
    }
    if (path->size && path->start[path->size - 1] == '/') {
        path->size--;
    }
    return NULL;
}
