#include <errno.h>
#include <limits.h>

#include "check.h"
#include "display/core/frame.h"

static frame_row_t frame[FRAME_HEIGHT], canvas[FRAME_HEIGHT];

TEST(an_area_lands_in_the_last_corner_and_nowhere_else) {
    for (int i = 0; i < FRAME_WIDTH * FRAME_HEIGHT; i++) {
        canvas[i / FRAME_WIDTH][i % FRAME_WIDTH] = 100;
    }
    const uint16_t pixels[] = {1, 2, 3, 4, 5, 6};
    memcpy(&canvas[1278][717], pixels, 6);
    memcpy(&canvas[1279][717], pixels + 3, 6);
    CHECK_EQUAL(frame_copy(frame, (uint16_t *)canvas, (frame_area_t){717, 1278, 719, 1279}, 0), 0);
    CHECK(memcmp(&frame[1278][717], pixels, 6) == 0 && memcmp(&frame[1279][717], pixels + 3, 6) == 0);
    int sum = 0;
    for (int i = 0; i < FRAME_WIDTH * FRAME_HEIGHT; i++) {
        sum += frame[i / FRAME_WIDTH][i % FRAME_WIDTH];
    }
    CHECK_EQUAL(sum, 21);
}

TEST(an_area_that_leaves_the_frame_is_refused) {
    const frame_area_t areas[] = {
        {-1, 0, 0, 0}, {0, -1, 0, 0}, {719, 0, 720, 0}, {0, 1279, 0, 1280}, {1, 0, 0, 0}, {INT_MIN, 0, INT_MAX, 0},
    };
    for (size_t i = 0; i < COUNT(areas); i++) {
        CHECK_EQUAL(frame_copy(frame, (uint16_t *)canvas, areas[i], 0), -EINVAL);
    }
}

TEST(a_sample_fills_exactly_the_size_that_was_promised) {
    for (int step = 1; step <= FRAME_WIDTH; step++) {
        int top = FRAME_HEIGHT - 1 - step, size = frame_sample_size(top, 2, step, 0);
        frame[FRAME_HEIGHT - 1][(FRAME_WIDTH - 1) / step * step] = step;
        uint16_t *out = malloc(size);
        frame_sample(frame, top, 2, step, 0, out);
        CHECK_EQUAL(out[size / 2 - 1], step);
        free(out);
        CHECK_EQUAL(frame_sample_size(top + 1, 2, step, 0), -EINVAL);
    }
}

TEST(a_sample_of_absurd_numbers_is_refused) {
    CHECK_EQUAL(frame_sample_size(-1, 1, 1, 0), -EINVAL);
    CHECK_EQUAL(frame_sample_size(0, 0, 1, 0), -EINVAL);
    CHECK_EQUAL(frame_sample_size(0, 1, 0, 0), -EINVAL);
    CHECK_EQUAL(frame_sample_size(0, INT_MAX, INT_MAX, 0), -EINVAL);
}

TEST(the_top_left_of_a_turned_picture_is_the_corner_that_the_viewer_has_there) {
    const int corners[][2] = {{0, 0}, {0, 1279}, {719, 1279}, {719, 0}};
    uint16_t *picture = (uint16_t *)canvas;
    for (int turns = 0; turns < 4; turns++) {
        picture[0] = 50 + turns;
        CHECK_EQUAL(frame_copy(frame, picture, (frame_area_t){0, 0, 0, 0}, turns), 0);
        CHECK_EQUAL(frame[corners[turns][1]][corners[turns][0]], 50 + turns);
    }
}

TEST(a_turned_area_reads_back_upright_and_stays_within_its_place_on_the_panel) {
    static uint16_t seen[FRAME_WIDTH * FRAME_HEIGHT];
    uint16_t *picture = (uint16_t *)canvas;
    for (int i = 0; i < FRAME_WIDTH * FRAME_HEIGHT; i++) {
        picture[i] = 1 + i % 65521;
    }
    for (int turns = 1; turns < 4; turns++) {
        int width = frame_picture_width(turns), height = frame_picture_height(turns);
        frame_area_t area = {5, 9, width - 1, 200}, panel = frame_on_panel(area, turns);
        memset(frame, 0, sizeof(frame));
        CHECK_EQUAL(frame_copy(frame, picture, (frame_area_t){0, 0, width, 0}, turns), -EINVAL);
        CHECK_EQUAL(frame_copy(frame, picture, area, turns), 0);
        CHECK_EQUAL(frame_sample_size(0, height, 1, turns), sizeof(seen));
        frame_sample(frame, 0, height, 1, turns, seen);
        for (int i = 0; i < FRAME_WIDTH * FRAME_HEIGHT; i++) {
            int x = i % FRAME_WIDTH, y = i / FRAME_WIDTH;
            CHECK_EQUAL(seen[i], i % width >= 5 && i / width >= 9 && i / width <= 200 ? picture[i] : 0);
            CHECK_EQUAL(!!frame[y][x], x >= panel.left && x <= panel.right && y >= panel.top && y <= panel.bottom);
        }
    }
}
