// esp_wifi_init would do this itself, but MicroPython calls that with the GIL held.
#include "link.h"

#include <errno.h>
#include <stdint.h>

#include "esp_hosted.h"

// From a private header of esp_hosted 2.7.0, whose connect call returns ESP_OK even when it fails.
uint8_t is_transport_tx_ready(void);

int radio_link_up(void) {
    esp_hosted_connect_to_slave();
    return is_transport_tx_ready() ? 0 : -EIO;
}
