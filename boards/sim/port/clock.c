// Ticks that soon wrap, a time of day that starts unset in 2000, and random numbers.
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

#include "pace.h"
#include "py/mphal.h"
#include "py/runtime.h"
#include "shared/timeutils/timeutils.h"
#include "sim.h"

#define NS_PER_SECOND 1000000000LL

static int64_t first_wrap_after_ms = 1000; // Early enough that most tests cross it.
static int64_t boot_ns;
static int64_t time_of_day_at_boot_ns;

static int64_t uptime_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec - boot_ns;
}

void sim_clock_init(void) {
    boot_ns = uptime_ns();
    if (sim_option("wrap-after-ms")) {
        first_wrap_after_ms = strtoll(sim_option("wrap-after-ms"), NULL, 10);
    }
}

void sim_clock_set(int64_t seconds_since_2000) {
    time_of_day_at_boot_ns = seconds_since_2000 * NS_PER_SECOND - uptime_ns();
}

// Wider than a word: in 32 bits, the microseconds would wrap long before the milliseconds.
static int64_t ticks_us(void) {
    int64_t ns;
    if (!pace_uptime(&ns)) {
        ns = uptime_ns();
    }
    return ns / 1000 + (MICROPY_PY_TIME_TICKS_PERIOD - first_wrap_after_ms) * 1000;
}

mp_uint_t mp_hal_ticks_us(void) {
    return ticks_us();
}

mp_uint_t mp_hal_ticks_ms(void) {
    return ticks_us() / 1000;
}

void mp_hal_delay_ms(mp_uint_t duration_ms) {
    mp_uint_t start = mp_hal_ticks_ms();
    for (mp_uint_t elapsed = 0; elapsed < duration_ms; elapsed = mp_hal_ticks_ms() - start) {
        mp_event_wait_ms(duration_ms - elapsed);
    }
}

uint64_t mp_hal_time_ns(void) {
    return time_of_day_at_boot_ns + uptime_ns();
}

time_t sim_unix_time(time_t *out) {
    time_t now = mp_hal_time_ns() / NS_PER_SECOND + TIMEUTILS_SECONDS_1970_TO_2000;
    if (out) {
        *out = now;
    }
    return now;
}

uint32_t get_fattime(void) {
    timeutils_struct_time_t now;
    timeutils_seconds_since_2000_to_struct_time(mp_hal_time_ns() / NS_PER_SECOND, &now);
    return (now.tm_year - 1980) << 25 | now.tm_mon << 21 | now.tm_mday << 16
           | now.tm_hour << 11 | now.tm_min << 5 | now.tm_sec / 2;
}

void mp_hal_get_random(size_t size, void *out) {
    for (size_t done = 0; done < size;) {
        ssize_t count = getrandom((char *)out + done, size - done, 0);
        if (count < 0 && errno != EINTR) {
            abort();
        }
        done += MAX(count, 0);
    }
}

uint32_t sim_random_word(void) {
    uint32_t word;
    mp_hal_get_random(sizeof(word), &word);
    return word;
}
