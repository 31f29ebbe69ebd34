// The SDIO link to the ESP32-C6, which is the Tab5's Wi-Fi radio.
#pragma once

// Resets the C6 and waits for its greeting, unless the link is up. Returns 0 or a negative errno.
// That takes 2 s, or about 25 s if the C6 never greets. It does not touch the Python heap.
int radio_link_up(void);
