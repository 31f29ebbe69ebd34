#include "check.h"
#include "ranking/core/ranking.h"

#define ENTRIES 12

static uint16_t owners[ENTRIES], masks[ENTRIES];
static uint8_t traits[ENTRIES];
static const uint16_t weights[] = {800, 80};
static const ranking_t ranking = {ENTRIES, owners, traits, masks, 2, weights, false};

static void start(uint8_t each_trait) {
    for (size_t number = 0; number < ENTRIES; number++) {
        owners[number] = 1, masks[number] = 0, traits[number] = each_trait;
    }
}

static bool is_not_five(void *asker, size_t number) {
    (void)asker;
    return number != 5;
}

TEST(a_term_earns_less_the_further_off_it_stands) {
    start(RANKING_SPOKEN);
    masks[0] = 1, traits[0] |= RANKING_ASKS;
    const uint32_t earned[] = {800 - 880 / 32, 700, 400, 200, 200, 200, 200, 200, 200, 0, 0, 0};
    for (size_t number = 0; number < ENTRIES; number++) {
        CHECK(ranking_score(&ranking, number) == earned[number]);
    }
    owners[2] = 2, traits[3] = 0;
    CHECK(ranking_score(&ranking, 2) == 0 && ranking_score(&ranking, 3) == 0);
}

TEST(a_named_speaker_earns_more_and_a_long_entry_less) {
    start(0);
    masks[ENTRIES - 1] = 3 | RANKING_BY_NAMED_SPEAKER;
    CHECK(ranking_score(&ranking, ENTRIES - 1) == 880 + 880 * 6 / 32);
    traits[ENTRIES - 1] = 6 << RANKING_LENGTH_SHIFT;
    CHECK(ranking_score(&ranking, ENTRIES - 1) == 1045 * 2 / 3);
}

TEST(a_date_earns_most_when_one_is_asked_for_and_nothing_without_a_match) {
    ranking_t when = ranking;
    when.asks_when = true;
    start(RANKING_DATED | RANKING_SPECIFIC | RANKING_SPOKEN);
    masks[0] = 3;
    CHECK(ranking_score(&ranking, 0) == 880 + 880 * 2 / 32 && ranking_score(&when, 0) == 880 + 880 * 6 / 32);
    CHECK(ranking_score(&when, ENTRIES - 1) == 0);
}

TEST(the_seeds_are_the_best_that_are_owned_trusted_and_in_the_tables) {
    start(0);
    const ranking_postings_t rare = {2, 4, (const uint8_t[]){200, 3, 2, 1}}, common = {0, 3, (const uint8_t[]){7, 6, 3}};
    ranking_mark(masks, ENTRIES, rare, 1);
    ranking_mark(masks, ENTRIES, common, 2);
    owners[4] = 0;
    uint32_t best[2] = {0};
    ranking_seeds_t seeds = {best, 2, 3, is_not_five, NULL};
    ranking_sow(&ranking, &seeds, rare, 0);
    ranking_sow(&ranking, &seeds, common, 1);
    CHECK(best[0] == (880 << 16 | 3) && best[1] == (80 << 16 | 7) && seeds.budget == -1);
    best[1] = 0;
    ranking_sow(&ranking, &seeds, common, 1);
    CHECK(best[1] == 0);
}
