// Asks the virtual C6 for its greeting as often as esp_hosted asks the real one.
#include "link.h"

#include <errno.h>
#include <stddef.h>
#include <unistd.h>

#include "common/sim_wire.h"

#define TRIES 100
#define PAUSE_US 200000

int radio_link_up(void) {
    for (int i = 0; i < TRIES; i++) {
        int status = sim_wire_call("wifi.greet", NULL, 0, NULL, 0);
        if (status != -EAGAIN) {
            return status;
        }
        usleep(PAUSE_US);
    }
    return -EIO;
}
