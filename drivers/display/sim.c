// The virtual panel checks the timings, and stays dark if they are another panel's.
#include <stdio.h>
#include <string.h>

#include "common/sim_wire.h"
#include "display/backend.h"

int display_open(const panel_t *panel, frame_row_t **frame) {
    static frame_row_t rows[FRAME_HEIGHT];
    const panel_blanking_t *h = &panel->horizontal, *v = &panel->vertical;
    char request[80];
    snprintf(request, sizeof(request), "%s %d %d %d %d %d %d %d %d", panel->name, panel->lane_mbps,
        panel->pixel_clock_mhz, h->sync, h->back_porch, h->front_porch, v->sync, v->back_porch, v->front_porch);
    int result = sim_wire_call("panel.start", request, strlen(request), NULL, 0);
    if (result == 0) {
        *frame = rows;
    }
    return result;
}

int display_turn(bool is_on) {
    return sim_wire_call("panel.turn", &is_on, sizeof(is_on), NULL, 0);
}
