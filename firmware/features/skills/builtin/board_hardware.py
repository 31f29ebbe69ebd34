DOCUMENT = """\
---
name: board_hardware
description: What this Tab5 has on board, its ports and pins, and how to find a fault.
metadata:
  cap_groups: hardware buses gpio
---
This is an M5Stack Tab5: an ESP32-P4 with 32 MB of PSRAM, Wi-Fi through an ESP32-C6, a 5-inch
720x1280 touchscreen, a camera, microphones, a speaker, a motion sensor, a clock chip, a battery
monitor and a microSD slot. Read a value with `hw_diag`; never guess one.

| Port | Pins | Tool |
|---|---|---|
| Port A (Grove), I2C | SDA 53, SCL 54 | `i2c` |
| RS-485 | TX 20, RX 21, direction 34 | `hw_rs485_txrx` |
| M5-Bus, SPI | SCK 5, MOSI 18, MISO 19, CS 45 | `spi` |
| M5-Bus, UART | TX 6, RX 7 | `serial` |
| Port A and the M5-Bus, as plain pins | listed by the tool | `gpio` |

Pins take 3.3 V and no more. Say so before the user wires anything.

For a module on Port A: scan, name the likely chips from the address, read an identity register
to tell them apart, and only then write. An empty scan usually means a loose cable or no power.
Give the raw bytes beside the value that you work out from them.

The chips on the internal I2C bus belong to the firmware: 0x10 and 0x40 audio, 0x32 clock,
0x36 camera, 0x41 battery monitor, 0x43 and 0x44 switches, 0x68 motion, 0x14 or 0x55 touch.
"""
