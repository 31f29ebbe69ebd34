#include "check.h"
#include "wake/core/network.h"

#define HALF 1 << 29, 30

static const network_layer_t layers[] = {
    {.weights = (const int8_t[]){1, 2, 3, -1}, .units = (const network_unit_t[]){{0, HALF}, {0, HALF}},
     .rows = 2, .inputs = 2, .outputs = 2, .stride = 1, .is_depthwise = true},
    {.weights = (const int8_t[]){4, 2}, .units = (const network_unit_t[]){{10, HALF}},
     .rows = 1, .inputs = 2, .outputs = 1, .stride = 1, .output_zero = -3},
};
static const network_t network = {layers, COUNT(layers)};

TEST(each_step_weighs_the_latest_rows_until_a_reset) {
    CHECK_EQUAL(network_state_bytes(&network), 6);
    int8_t *state = malloc(6);
    for (int round = 0; round < 2; round++) {
        network_reset(&network, state);
        CHECK_EQUAL(network_step(&network, state, (const int8_t[]){10, 20}), 12); // From 10 and -10.
        CHECK_EQUAL(network_step(&network, state, (const int8_t[]){0, 0}), 42);   // From 5 and 30.
    }
    free(state);
}

TEST(outputs_stop_at_the_ends_of_their_range) {
    int8_t state[6];
    network_reset(&network, state);
    CHECK_EQUAL(network_step(&network, state, (const int8_t[]){127, -128}), INT8_MAX);
    network_reset(&network, state);
    CHECK_EQUAL(network_step(&network, state, (const int8_t[]){-128, 127}), INT8_MIN);
}
