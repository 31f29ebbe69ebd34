#include "ranking.h"

#define USUAL_LENGTH 2 // In sixteens of terms. A longer entry matches by chance more often.

// What an entry earns for what it is, in 32nds of the whole query's weight.
#define FOR_THE_SPEAKER 6
#define FOR_A_DATE_ASKED_FOR 4

static uint32_t weight_of(const ranking_t *self, unsigned mask) {
    uint32_t weight = 0;
    for (size_t term = 0; term < self->terms && mask; term++, mask >>= 1) {
        weight += self->weights[term] * (mask & 1);
    }
    return weight;
}

static uint32_t *weakest_of(const ranking_seeds_t *seeds) {
    uint32_t *weakest = seeds->best;
    for (size_t at = 1; at < seeds->size; at++) {
        if (seeds->best[at] < *weakest) {
            weakest = &seeds->best[at];
        }
    }
    return weakest;
}

void ranking_mark(uint16_t *masks, size_t count, ranking_postings_t postings, uint16_t bit) {
    for (size_t at = 0; at < postings.size; at++) {
        size_t number = postings.first + postings.entries[at];
        if (number < count) {
            masks[number] |= bit;
        }
    }
}

void ranking_sow(const ranking_t *self, ranking_seeds_t *seeds, ranking_postings_t postings, size_t term) {
    if (seeds->budget <= 0) {
        return;
    }
    uint32_t *weakest = weakest_of(seeds);
    for (size_t at = 0; at < postings.size; at++) {
        size_t number = postings.first + postings.entries[at];
        if (number >= self->count || self->masks[number] & ((1u << term) - 1) || !self->owners[number]) {
            continue;
        }
        seeds->budget--;
        uint32_t seed = weight_of(self, self->masks[number]) << RANKING_NUMBER_BITS | number;
        if (seed > *weakest && seeds->is_trusted(seeds->asker, number)) {
            *weakest = seed;
            weakest = weakest_of(seeds);
        }
    }
}

static int promise_of(const ranking_t *self, size_t number) {
    unsigned traits = self->traits[number];
    int promise = self->masks[number] & RANKING_BY_NAMED_SPEAKER ? FOR_THE_SPEAKER : 0;
    promise += traits & RANKING_DATED ? 1 + self->asks_when * FOR_A_DATE_ASKED_FOR : 0;
    return promise + !!(traits & RANKING_SPECIFIC) - !!(traits & RANKING_ASKS);
}

uint32_t ranking_score(const ranking_t *self, size_t number) {
    unsigned own = self->masks[number], asked = 0, near = 0, passage = 0;
    if (!own && !(self->traits[number] & RANKING_SPOKEN)) {
        return 0;
    }
    size_t other = number > RANKING_PASSAGE ? number - RANKING_PASSAGE : 0;
    for (; other < self->count && other <= number + RANKING_PASSAGE; other++) {
        if (self->owners[other] != self->owners[number] || !(own || self->traits[other] & RANKING_SPOKEN)) {
            continue;
        }
        passage |= self->masks[other];
        if (other + RANKING_NEAR >= number && other <= number + RANKING_NEAR) {
            near |= self->masks[other];
        }
        if (other + 1 == number && self->traits[other] & RANKING_ASKS) {
            asked = self->masks[other];
        }
    }
    // Each set holds the one before it, so in eighths a term earns 8, 7, 4 or 2.
    uint32_t score = weight_of(self, own) + 3 * weight_of(self, own | asked);
    score = (score + 2 * weight_of(self, near) + 2 * weight_of(self, passage)) / 8;
    int promised = (int)score + promise_of(self, number) * (int)weight_of(self, UINT16_MAX) / 32;
    score = !score ? 0 : promised < 1 ? 1 : (uint32_t)promised;
    uint32_t length = self->traits[number] >> RANKING_LENGTH_SHIFT;
    return score * 4 * USUAL_LENGTH / (3 * USUAL_LENGTH + (length > USUAL_LENGTH ? length : USUAL_LENGTH));
}
