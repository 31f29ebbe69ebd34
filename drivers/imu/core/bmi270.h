// The BMI270, on the internal I2C bus. Each function returns 0 or a negative errno.
// The names do not start with bmi270_, which the component that holds its program has taken.
#pragma once

#include <stdint.h>

#define BMI270_PROGRAM_BYTES 8192
#define IMU_MAX_TAKEN 32 // Holds the bus, which touch shares, for 5 ms.

typedef struct {
    int32_t acceleration_mg[3];
    int32_t rotation_mdps[3];
} imu_sample_t;

// Resets the chip and gives it its program, without which it measures nothing. Blocks for 0.3 s.
int imu_start(const uint8_t program[BMI270_PROGRAM_BYTES]);

// Stops both sensors. Only imu_start brings them back.
int imu_stop(void);

// The chip queues its acceleration 50 times a second, and keeps the last 6 s. Takes the oldest,
// and returns how many.
int imu_take_queued(int32_t acceleration_mg[IMU_MAX_TAKEN][3]);

int imu_read(imu_sample_t *sample);
int imu_read_temperature(int32_t *millidegrees);
