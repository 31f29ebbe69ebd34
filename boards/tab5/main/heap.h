// Where the search for free heap goes on from, for each size. heap.c keeps these.
#pragma once

#include <stddef.h>

#define HEAP_SIZE_CLASSES 12 // Up to 1, 2, 4, 8 ... blocks. The last takes all that is larger.

typedef struct {
    size_t of_class[HEAP_SIZE_CLASSES]; // Indexes into the allocation table.
} heap_cursors_t;

extern heap_cursors_t heap_cursors;
