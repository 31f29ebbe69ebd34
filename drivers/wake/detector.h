// The wake word's detector: microWakeWord's front end and model, the same on every board.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Its 20 KB are off the Python heap, and taken only from here until `detector_stop`.
int detector_start(void);
void detector_stop(void);

// Takes 16 kHz mono. Gives the highest score in it, in thousandths, or a negative errno.
int detector_feed(const int16_t *samples, size_t count);

// The score, in thousandths, above which the model's makers count the word as said.
int detector_cutoff(void);
