#include "check.h"
#include "rs485/core/modbus.h"

static const uint8_t read_two_registers[] = {0x11, 0x03, 0x00, 0x6B, 0x00, 0x02};
static uint8_t line[64];

// Puts a frame on the line after `noise` stray bytes, and gives the size of it all.
static size_t send(size_t noise, const uint8_t *frame, size_t size) {
    uint16_t crc = modbus_crc(frame, size);
    memset(line, frame[0], noise);
    memcpy(line + noise, frame, size);
    line[noise + size] = crc & 0xFF;
    line[noise + size + 1] = crc >> 8;
    return noise + size + 2;
}
#define SEND(noise, ...) send(noise, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

// Where the reply starts, or -1. It must end where the line's bytes do.
static int reply_at(const uint8_t *request, size_t received_bytes) {
    uint8_t *received = exact_copy(line, received_bytes);
    size_t size = received_bytes;
    const uint8_t *reply = modbus_find_reply(request, received, &size);
    int at = reply ? reply - received : -1;
    CHECK(!reply || at + size == received_bytes);
    free(received);
    return at;
}

TEST(the_crc_has_its_catalogued_check_value) {
    CHECK_EQUAL(modbus_crc((const uint8_t *)"123456789", 9), 0x4B37);
}

TEST(a_reply_is_found_after_stray_bytes) {
    for (size_t noise = 0; noise < 4; noise++) {
        CHECK_EQUAL(reply_at(read_two_registers, SEND(noise, 0x11, 0x03, 4, 1, 2, 3, 4)), noise);
    }
}

TEST(a_reply_that_is_cut_short_or_has_any_bit_wrong_is_not_found) {
    size_t size = SEND(0, 0x11, 0x03, 4, 1, 2, 3, 4);
    for (size_t part = 0; part < size; part++) {
        CHECK_EQUAL(reply_at(read_two_registers, part), -1);
    }
    for (size_t bit = 0; bit < 8 * size; bit++) {
        line[bit / 8] ^= 1 << bit % 8;
        CHECK_EQUAL(reply_at(read_two_registers, size), -1);
        line[bit / 8] ^= 1 << bit % 8;
    }
}

TEST(a_sound_reply_to_another_request_is_not_taken) {
    CHECK_EQUAL(reply_at(read_two_registers, SEND(0, 0x12, 0x03, 4, 1, 2, 3, 4)), -1);
    CHECK_EQUAL(reply_at(read_two_registers, SEND(0, 0x11, 0x04, 4, 1, 2, 3, 4)), -1);
    CHECK_EQUAL(reply_at(read_two_registers, SEND(0, 0x11, 0x03, 2, 1, 2)), -1);
}

TEST(exceptions_coils_and_writes_have_their_own_sizes) {
    CHECK_EQUAL(reply_at(read_two_registers, SEND(1, 0x11, 0x83, 2)), 1);
    CHECK_EQUAL(reply_at((uint8_t[]){1, 0x01, 0, 0, 0, 9}, SEND(0, 1, 0x01, 2, 0xFF, 1)), 0);
    const uint8_t write[] = {1, 0x06, 0, 5, 0, 7};
    CHECK_EQUAL(reply_at(write, SEND(0, 1, 0x06, 0, 5, 0, 7)), 0);
    CHECK_EQUAL(reply_at(write, SEND(0, 1, 0x06, 0, 5, 0, 8)), -1);
    CHECK_EQUAL(reply_at(write, 5), -1);
}
