// A streaming network in int8: a chain of layers, each of which weighs the latest rows of its input.
// That covers microWakeWord's convolutions, depthwise convolutions and final dense layer.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NETWORK_MAX_WIDTH 64

// One output of a layer: (bias + the weighted sum) * multiplier / 2^shift, rounded.
typedef struct {
    int32_t bias; // With the input's zero point folded in.
    int32_t multiplier;
    uint8_t shift;
} network_unit_t;

typedef struct {
    const int8_t *weights; // For each output, `rows` x `inputs`, or `rows` alone if depthwise.
    const network_unit_t *units;
    uint8_t rows, inputs, outputs;
    uint8_t stride; // New rows for each output. Only the first layer's may be over 1.
    bool is_depthwise;
    int8_t input_zero, output_zero;
} network_layer_t;

typedef struct {
    const network_layer_t *layers;
    size_t count;
} network_t;

// The state is each layer's window on its input.
size_t network_state_bytes(const network_t *network);
void network_reset(const network_t *network, int8_t *state);

// Takes the first layer's `stride` new rows, and gives the last layer's first output.
int8_t network_step(const network_t *network, int8_t *state, const int8_t *input);
