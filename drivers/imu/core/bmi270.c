#include "bmi270.h"

#include <errno.h>
#include <string.h>

#include "common/hal.h"

enum { ADDRESS = 0x68, IDENTITY = 0x24, RESET = 0xB6, FLUSH_FIFO = 0xB0, PROGRAM_RUNS = 0x01 };
enum {
    CHIP_ID = 0x00,
    DATA = 0x0C,
    INTERNAL_STATUS = 0x21,
    TEMPERATURE = 0x22,
    FIFO_LENGTH = 0x24,
    FIFO_DATA = 0x26,
    ACC_CONF = 0x40,
    ACC_RANGE = 0x41,
    GYR_CONF = 0x42,
    GYR_RANGE = 0x43,
    FIFO_DOWNS = 0x45,
    FIFO_CONFIG_0 = 0x48,
    FIFO_CONFIG_1 = 0x49,
    INIT_CTRL = 0x59,
    INIT_ADDR = 0x5B,
    INIT_DATA = 0x5E,
    PWR_CONF = 0x7C,
    PWR_CTRL = 0x7D,
    CMD = 0x7E,
};

#define PIECE_BYTES 128 // Holds the bus, which touch shares, for 3 ms.
#define START_TRIES 10
#define FRAME_BYTES 6

typedef struct {
    uint8_t reg, value, wait_ms;
} step_t;

static const step_t before_program[] = {{CMD, RESET, 10}, {PWR_CONF, 0x00, 10}, {INIT_CTRL, 0, 0}};

// 100 Hz, 4 g and 1,000 degrees a second. The gyroscope needs 45 ms to start.
// The FIFO gets every second filtered acceleration, with no header, and drops its oldest when full.
static const step_t after_program[] = {
    {ACC_CONF, 0xA8, 0}, {ACC_RANGE, 1, 0}, {GYR_CONF, 0xA8, 0}, {GYR_RANGE, 1, 0},
    {FIFO_DOWNS, 0x98, 0}, {FIFO_CONFIG_0, 0x00, 0}, {FIFO_CONFIG_1, 0x40, 0},
    {PWR_CTRL, 0x0E, 50}, {CMD, FLUSH_FIFO, 0},
};

static int get(uint8_t reg, uint8_t *values, size_t count) {
    return hal_i2c_transfer(ADDRESS, &reg, 1, values, count);
}

static int perform(const step_t *steps, size_t count) {
    int error = 0;
    for (size_t i = 0; i < count && !error; i++) {
        error = hal_i2c_transfer(ADDRESS, (uint8_t[]){steps[i].reg, steps[i].value}, 2, NULL, 0);
        if (steps[i].wait_ms) {
            hal_wait_ms(steps[i].wait_ms);
        }
    }
    return error;
}

static int upload(const uint8_t *program) {
    int error = 0;
    uint8_t piece[1 + PIECE_BYTES] = {INIT_DATA};
    for (size_t offset = 0; offset < BMI270_PROGRAM_BYTES && !error; offset += PIECE_BYTES) {
        size_t word = offset / 2;
        memcpy(piece + 1, program + offset, PIECE_BYTES);
        error = hal_i2c_transfer(ADDRESS, (uint8_t[]){INIT_ADDR, word & 0x0F, word >> 4}, 3, NULL, 0);
        error = error ? error : hal_i2c_transfer(ADDRESS, piece, sizeof(piece), NULL, 0);
    }
    return error ? error : perform(&(step_t){INIT_CTRL, 1, 0}, 1);
}

static int wait_for_program(void) {
    for (int tries = 0; tries < START_TRIES; tries++) {
        hal_wait_ms(50);
        uint8_t status;
        int error = get(INTERNAL_STATUS, &status, 1);
        if (error || (status & 0x0F) == PROGRAM_RUNS) {
            return error;
        }
    }
    return -ETIMEDOUT;
}

static int32_t signed_word(const uint8_t *bytes) {
    return (int16_t)(bytes[0] | bytes[1] << 8);
}

static int32_t milli_g(const uint8_t *bytes) {
    return signed_word(bytes) * 125 / 1024; // 4,000 / 32,768
}

static int probe(void) {
    uint8_t identity;
    int error = get(CHIP_ID, &identity, 1);
    return error ? error : identity == IDENTITY ? 0 : -ENODEV;
}

int imu_start(const uint8_t program[BMI270_PROGRAM_BYTES]) {
    int error = probe();
    error = error ? error : perform(before_program, sizeof(before_program) / sizeof(step_t));
    error = error ? error : upload(program);
    error = error ? error : wait_for_program();
    return error ? error : perform(after_program, sizeof(after_program) / sizeof(step_t));
}

int imu_stop(void) {
    return perform(&(step_t){CMD, RESET, 2}, 1); // A reset leaves it suspended.
}

int imu_take_queued(int32_t acceleration_mg[IMU_MAX_TAKEN][3]) {
    uint8_t raw[IMU_MAX_TAKEN * FRAME_BYTES];
    int error = get(FIFO_LENGTH, raw, 2);
    int count = error ? 0 : (signed_word(raw) & 0x3FFF) / FRAME_BYTES;
    count = count < IMU_MAX_TAKEN ? count : IMU_MAX_TAKEN;
    error = count ? get(FIFO_DATA, raw, count * FRAME_BYTES) : error;
    for (int i = 0; i < 3 * count && !error; i++) {
        acceleration_mg[i / 3][i % 3] = milli_g(raw + 2 * i);
    }
    return error ? error : count;
}

int imu_read(imu_sample_t *sample) {
    uint8_t raw[12];
    int error = get(DATA, raw, sizeof(raw));
    for (int axis = 0; axis < 3 && !error; axis++) {
        sample->acceleration_mg[axis] = milli_g(raw + 2 * axis);
        sample->rotation_mdps[axis] = signed_word(raw + 6 + 2 * axis) * 15625 / 512; // 1,000,000 / 32,768
    }
    return error;
}

int imu_read_temperature(int32_t *millidegrees) {
    uint8_t raw[2];
    int error = get(TEMPERATURE, raw, sizeof(raw));
    if (!error) {
        *millidegrees = 23000 + signed_word(raw) * 1000 / 512;
    }
    return error;
}
