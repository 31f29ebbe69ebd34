#include "network.h"

#include <string.h>

static size_t window_bytes(const network_layer_t *layer) {
    return (size_t)layer->rows * layer->inputs;
}

size_t network_state_bytes(const network_t *network) {
    size_t size = 0;
    for (size_t i = 0; i < network->count; i++) {
        size += window_bytes(&network->layers[i]);
    }
    return size;
}

void network_reset(const network_t *network, int8_t *state) {
    for (size_t i = 0; i < network->count; i++) {
        const network_layer_t *layer = &network->layers[i];
        memset(state, layer->input_zero, window_bytes(layer));
        state += window_bytes(layer);
    }
}

static int32_t weigh(const int8_t *weights, size_t count, const int8_t *values, size_t gap) {
    int32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += weights[i] * values[i * gap];
    }
    return sum;
}

// A ReLU needs no step of its own: its zero point is INT8_MIN, so the clamp is the ReLU.
static int8_t scale(const network_unit_t *unit, int32_t sum, int8_t zero) {
    int64_t product = ((int64_t)sum + unit->bias) * unit->multiplier;
    int64_t value = ((product + ((int64_t)1 << (unit->shift - 1))) >> unit->shift) + zero;
    return value < INT8_MIN ? INT8_MIN : value > INT8_MAX ? INT8_MAX : value;
}

int8_t network_step(const network_t *network, int8_t *state, const int8_t *input) {
    int8_t output[NETWORK_MAX_WIDTH] = {0};
    for (size_t i = 0; i < network->count; i++) {
        const network_layer_t *layer = &network->layers[i];
        size_t size = window_bytes(layer), fresh = (size_t)layer->stride * layer->inputs;
        memmove(state, state + fresh, size - fresh);
        memcpy(state + size - fresh, i ? output : input, fresh);
        for (size_t unit = 0; unit < layer->outputs; unit++) {
            int32_t sum = layer->is_depthwise
                ? weigh(layer->weights + unit * layer->rows, layer->rows, state + unit, layer->inputs)
                : weigh(layer->weights + unit * size, size, state, 1);
            output[unit] = scale(&layer->units[unit], sum, layer->output_zero);
        }
        state += size;
    }
    return output[0];
}
