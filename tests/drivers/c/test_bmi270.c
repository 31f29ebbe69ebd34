#include <errno.h>
#include <stdbool.h>

#include "check.h"
#include "common/hal.h"
#include "imu/core/bmi270.h"

enum { CHIP_ID = 0x00, DATA = 0x0C, STATUS = 0x21, TEMPERATURE = 0x22, INIT_CTRL = 0x59 };
enum { FIFO_LENGTH = 0x24, FIFO_DATA = 0x26 };
enum { INIT_ADDR = 0x5B, INIT_DATA = 0x5E, PWR_CONF = 0x7C, PWR_CTRL = 0x7D, CMD = 0x7E };

static uint8_t program[BMI270_PROGRAM_BYTES];
static struct {
    uint8_t registers[256], program[BMI270_PROGRAM_BYTES];
    int transfers, failing_transfer, waited_ms;
    bool is_stuck;
} chip;

int hal_i2c_transfer(uint8_t address, const uint8_t *out, size_t out_size, uint8_t *in, size_t in_size) {
    CHECK_EQUAL(address, 0x68);
    if (++chip.transfers == chip.failing_transfer) {
        return -EIO;
    }
    uint8_t *registers = chip.registers;
    if (in_size) {
        memcpy(in, registers + out[0], in_size);
    } else if (out[0] == INIT_DATA) {
        size_t offset = 2 * (registers[INIT_ADDR] | registers[INIT_ADDR + 1] << 4);
        CHECK(registers[CMD] == 0xB6 && !registers[PWR_CONF] && !registers[INIT_CTRL]);
        CHECK(registers[INIT_ADDR] < 16 && offset + out_size - 1 <= sizeof(chip.program));
        memcpy(chip.program + offset, out + 1, out_size - 1);
    } else {
        memcpy(registers + out[0], out + 1, out_size - 1);
        registers[STATUS] = registers[INIT_CTRL] && !chip.is_stuck && !memcmp(chip.program, program, sizeof(program));
    }
    return 0;
}

void hal_wait_ms(unsigned ms) {
    chip.waited_ms += ms;
}

static void power_on(void) {
    memset(&chip, 0, sizeof(chip));
    chip.registers[CHIP_ID] = 0x24;
    chip.registers[PWR_CONF] = 0x03;
    for (size_t i = 0; i < sizeof(program); i++) {
        program[i] = i % 251;
    }
}

TEST(the_whole_program_arrives_and_both_sensors_are_turned_on) {
    power_on();
    CHECK_EQUAL(imu_start(program), 0);
    CHECK(memcmp(chip.program, program, sizeof(program)) == 0);
    CHECK_EQUAL(chip.registers[PWR_CTRL], 0x0E);
}

TEST(a_fault_in_any_transfer_ends_the_start_there) {
    power_on();
    imu_start(program);
    for (int failing = chip.transfers; failing > 0; failing--) {
        power_on();
        chip.failing_transfer = failing;
        CHECK_EQUAL(imu_start(program), -EIO);
        CHECK_EQUAL(chip.transfers, failing);
    }
}

TEST(another_chip_is_not_written_to_and_a_stuck_one_is_given_up) {
    power_on();
    chip.registers[CHIP_ID] = 0xD1;
    CHECK_EQUAL(imu_start(program), -ENODEV);
    CHECK_EQUAL(chip.transfers, 1);
    power_on();
    chip.is_stuck = true;
    CHECK_EQUAL(imu_start(program), -ETIMEDOUT);
    CHECK(chip.waited_ms < 1000);
}

TEST(the_queue_is_taken_in_whole_frames_and_never_past_the_buffer) {
    power_on();
    int32_t taken[IMU_MAX_TAKEN][3];
    CHECK_EQUAL(imu_take_queued(taken), 0);
    CHECK_EQUAL(chip.transfers, 1);
    memcpy(chip.registers + FIFO_LENGTH, &(uint16_t){2 * 6 + 5}, 2);
    memcpy(chip.registers + FIFO_DATA, (int16_t[]){0, 0, 8192, INT16_MIN, 4096, 0}, 12);
    CHECK_EQUAL(imu_take_queued(taken), 2);
    CHECK(memcmp(taken, (int32_t[]){0, 0, 1000, -4000, 500, 0}, 6 * sizeof(int32_t)) == 0);
    memcpy(chip.registers + FIFO_LENGTH, &(uint16_t){0xFFFF}, 2);
    CHECK_EQUAL(imu_take_queued(taken), IMU_MAX_TAKEN);
    for (int nth = 1; nth <= 2; nth++) {
        chip.failing_transfer = chip.transfers + nth;
        CHECK_EQUAL(imu_take_queued(taken), -EIO);
    }
}

TEST(readings_scale_to_the_ends_of_their_ranges) {
    power_on();
    memcpy(chip.registers + DATA, (int16_t[]){INT16_MIN, 8192, INT16_MAX, INT16_MIN, 16384, INT16_MAX}, 12);
    imu_sample_t sample, wanted = {{-4000, 1000, 3999}, {-1000000, 500000, 999969}};
    CHECK_EQUAL(imu_read(&sample), 0);
    CHECK(memcmp(&sample, &wanted, sizeof(wanted)) == 0);
    int32_t millidegrees;
    memcpy(chip.registers + TEMPERATURE, &(int16_t){-30 * 512}, 2);
    CHECK_EQUAL(imu_read_temperature(&millidegrees), 0);
    CHECK_EQUAL(millidegrees, -7000);
}
