// The loops of a search that pass over many entries. memory/search/ranking.py explains the method.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RANKING_MOST_TERMS 15 // Each is a bit of an entry's mask, and the last bit is:
#define RANKING_BY_NAMED_SPEAKER (1 << RANKING_MOST_TERMS)
#define RANKING_NUMBER_BITS 16
#define RANKING_NEAR 2    // Entries to each side. A term there earns a half,
#define RANKING_PASSAGE 8 // and here a quarter.

// An entry's traits, as memory/search/index.py stores them.
#define RANKING_ASKS 1
#define RANKING_SPOKEN 2
#define RANKING_SPECIFIC 8
#define RANKING_DATED 16
#define RANKING_LENGTH_SHIFT 5

typedef struct {
    size_t count; // Of entries, in each of the three tables.
    const uint16_t *owners;
    const uint8_t *traits;
    const uint16_t *masks;
    size_t terms;
    const uint16_t *weights;
    bool asks_when;
} ranking_t;

// A segment's entries that have a term, counted from its `first`. Any past the tables are passed over.
typedef struct {
    size_t first, size;
    const uint8_t *entries;
} ranking_postings_t;

// The best entries so far, each as its weight above its number. An empty place is 0.
typedef struct {
    uint32_t *best;
    size_t size;
    int budget; // Of entries to weigh. A segment that has been begun is finished.
    bool (*is_trusted)(void *asker, size_t number);
    void *asker;
} ranking_seeds_t;

void ranking_mark(uint16_t *masks, size_t count, ranking_postings_t postings, uint16_t bit);

// Weighs the entries of term number `term`, apart from those that have an earlier term too.
void ranking_sow(const ranking_t *self, ranking_seeds_t *seeds, ranking_postings_t postings, size_t term);

uint32_t ranking_score(const ranking_t *self, size_t number);
