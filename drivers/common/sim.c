// The other end is host/tabclaw/sim/hardware/wire.py, which describes the framing.
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "common/hal.h"
#include "common/sim_wire.h"
#include "pace.h"
#include "sim.h"

#define MAX_NAME_BYTES 32
#define MAX_I2C_BYTES 8200

static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER;

static void receive(int fd, void *into, size_t size) {
    for (size_t filled = 0; filled < size;) {
        ssize_t count = recv(fd, (char *)into + filled, size - filled, 0);
        if (count > 0) {
            filled += count;
        } else if (count == 0 || errno != EINTR) {
            _exit(EXIT_SUCCESS); // The simulator has gone, and the power with it.
        }
    }
}

int sim_wire_call(const char *name, const void *request, size_t size, void *reply, size_t capacity) {
    const char *option = sim_option("wire-fd");
    if (!option) {
        return -ENODEV;
    }
    bool was_running = pace_pause();
    int fd = atoi(option);
    struct {
        char name[MAX_NAME_BYTES];
        uint32_t size, capacity;
    } header = { .size = size, .capacity = MIN(capacity, INT32_MAX) };
    memcpy(header.name, name, MIN(strlen(name), sizeof(header.name)));
    struct iovec pieces[] = { { &header, sizeof(header) }, { (void *)request, size } };

    int32_t length;
    pthread_mutex_lock(&in_use);
    // One send wakes the other end once. A signal may cut it short.
    ssize_t sent = sendmsg(fd, &(struct msghdr) { .msg_iov = pieces, .msg_iovlen = 2 }, 0);
    size_t skip = MAX(sent, 0);
    for (size_t i = 0; i < MP_ARRAY_SIZE(pieces); i++) {
        if (skip < pieces[i].iov_len) {
            sim_write_all(fd, (char *)pieces[i].iov_base + skip, pieces[i].iov_len - skip);
        }
        skip -= MIN(skip, pieces[i].iov_len);
    }
    receive(fd, &length, sizeof(length));
    receive(fd, reply, MAX(length, 0));
    pthread_mutex_unlock(&in_use);
    pace_wire(name, request, size, MAX(length, 0));
    pace_resume(was_running);
    return length;
}

int hal_i2c_transfer(uint8_t address, const uint8_t *out, size_t out_size, uint8_t *in, size_t in_size) {
    static __thread uint8_t request[3 + MAX_I2C_BYTES];
    if (out_size > MAX_I2C_BYTES || in_size > MAX_I2C_BYTES) {
        return -EIO;
    }
    request[0] = address;
    request[1] = in_size & 0xFF;
    request[2] = in_size >> 8;
    if (out_size) {
        memcpy(request + 3, out, out_size);
    }
    int length = sim_wire_call("i2c.transfer", request, 3 + out_size, in, in_size);
    return MIN(length, 0);
}

void hal_wait_ms(unsigned ms) {
    uint32_t request = ms;
    sim_wire_call("timeline.skip", &request, sizeof(request), NULL, 0);
}
