#include "check.h"
#include "imu/core/gestures.h"

static gestures_t state;
static int seen[GESTURE_LIFT + 1];

static void hold(int ms, int32_t x, int32_t y, int32_t z) {
    for (int at_ms = 0; at_ms < ms; at_ms += GESTURES_PERIOD_MS) {
        seen[gestures_feed(&state, (int32_t[]){x, y, z})]++;
    }
}

static void start_lying(int32_t z) {
    state = (gestures_t){0};
    memset(seen, 0, sizeof(seen));
    hold(3000, 0, 0, z);
}

static void swing(int times, int32_t mg) {
    for (int i = 0; i < times; i++) {
        hold(100, i % 2 ? -mg : mg, 0, 1000);
    }
}

static int saw(int shakes, int face_downs, int lifts) {
    return seen[GESTURE_SHAKE] == shakes && seen[GESTURE_FACE_DOWN] == face_downs && seen[GESTURE_LIFT] == lifts;
}

TEST(lying_still_is_no_gesture_either_side_up) {
    start_lying(1000);
    CHECK(saw(0, 0, 0));
    start_lying(-1000);
    CHECK(saw(0, 0, 0));
}

TEST(each_bout_of_shaking_is_one_shake) {
    start_lying(1000);
    swing(20, 2500);
    CHECK(saw(1, 0, 0));
    hold(2000, 0, 0, 1000);
    swing(6, 2500);
    CHECK(saw(2, 0, 0));
}

TEST(a_knock_and_a_walk_are_no_shake) {
    start_lying(1000);
    swing(2, 3500);
    hold(2000, 0, 0, 1000);
    swing(40, 500);
    CHECK(saw(0, 0, 0));
}

TEST(turning_over_counts_once_and_only_if_it_stays) {
    start_lying(1000);
    hold(600, 0, 0, -1000);
    hold(2000, 0, 0, 1000);
    CHECK(saw(0, 0, 0));
    hold(10000, 0, 0, -1000);
    CHECK(saw(0, 1, 0));
}

TEST(a_lift_starts_from_rest_on_a_table) {
    start_lying(1000);
    hold(5000, 0, 700, 700);
    CHECK(saw(0, 0, 1));
    hold(500, 0, 0, 1000);
    hold(5000, 0, 700, 700);
    CHECK(saw(0, 0, 1));
}

TEST(the_widest_swing_that_the_chip_can_give_does_not_overflow) {
    start_lying(1000);
    for (int sign = 1, i = 0; i < 4; i++, sign = -sign) {
        hold(2000, 4000 * sign, 4000 * sign, 4000 * sign);
    }
    CHECK_EQUAL(seen[GESTURE_SHAKE], 0);
}
