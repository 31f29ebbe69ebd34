#include "check.h"
#include "display/core/frame.h"
#include "display/core/panels.h"

static const char *const names[] = {[PANEL_ILI9881C] = "ili9881c", [PANEL_ST7123] = "st7123", [PANEL_ST7121] = "st7121"};

static int with_blanking(int visible, panel_blanking_t blanking) {
    return visible + blanking.sync + blanking.back_porch + blanking.front_porch;
}

TEST(only_a_whole_name_finds_a_panel) {
    for (size_t model = 0; model < COUNT(names); model++) {
        CHECK_EQUAL(panel_find(names[model])->model, model);
    }
    CHECK(!panel_find("st712") && !panel_find("st71234") && !panel_find(""));
}

TEST(each_panel_refreshes_often_enough_and_its_two_lanes_carry_that) {
    for (size_t model = 0; model < COUNT(names); model++) {
        const panel_t *panel = panel_find(names[model]);
        int clocks = with_blanking(FRAME_WIDTH, panel->horizontal) * with_blanking(FRAME_HEIGHT, panel->vertical);
        int hz = panel->pixel_clock_mhz * 1000000 / clocks;
        CHECK(hz >= 45 && hz <= 60);
        CHECK(2 * panel->lane_mbps >= 16 * panel->pixel_clock_mhz);
    }
}
