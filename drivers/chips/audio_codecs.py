"""The ES8388, which feeds the speaker, and the ES7210, which reads the microphones.

Both follow the P4's clocks: 16-bit I2S, with MCLK at 256 times the sample rate.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from machine import I2C

# Each step is a register and its value.
_ES8388_ON = (
    b"\x00\x80\x00\x00"  # Reset.
    b"\x00\x0e\x01\x00\x02\x0a\x03\xff"  # References on; the ADC off.
    b"\x05\x00\x06\x00\x07\x7c\x08\x00"  # Full power; clocks come from outside.
    b"\x17\x18\x18\x02"  # The format, and the ratio of MCLK.
    b"\x1a\x00\x1b\x00\x1c\x08\x1d\x00"  # 0 dB, with no click at power-up.
    b"\x26\x00\x27\xb8\x2a\xb8\x2b\x08\x2d\x00"  # Each DAC to its own mixer.
    b"\x2e\x1e\x2f\x1e\x30\x1e\x31\x1e"  # The four outputs at 0 dB.
    b"\x04\x3c\x19\x20"  # DACs and outputs on; unmuted.
)
_ES8388_OFF = b"\x19\x24\x04\xc0"
_ES7210_ON = (
    b"\x00\xff\x00\x41\x01\x1f\x06\x00"  # Reset; clocks off while it is set up.
    b"\x07\x20\x08\x10\x09\x30\x0a\x30"  # Oversampling; clocks come from outside; start-up times.
    b"\x20\x0a\x21\x2a\x22\x0a\x23\x2a"  # High-pass filters.
    b"\x02\xc1\x04\x01\x05\x00\x11\x60"  # The ratio of MCLK, and the format.
    b"\x40\x42\x41\x70\x42\x70"  # Analogue power, and the microphones' bias.
    b"\x43\x1b\x44\x1b\x45\x00\x46\x00"  # Gain for inputs 1 and 2 only.
    b"\x47\x00\x48\x00\x49\x00\x4a\x00\x4b\x00\x4c\xff"  # Those two on; 3 and 4 off.
    b"\x01\x14"
)
_ES7210_OFF = b"\x00\xff"  # Held in reset.


class Codec:
    def __init__(self, i2c: I2C, address: int, on: bytes, off: bytes) -> None:
        self._i2c = i2c
        self._address = address
        self._steps = {True: on, False: off}

    def set_power(self, is_on: bool) -> None:
        steps = self._steps[is_on]
        for at in range(0, len(steps), 2):
            self._i2c.writeto(self._address, steps[at : at + 2])

    def answers(self) -> bool:
        try:
            self._i2c.readfrom_mem(self._address, 0, 1)
        except OSError:
            return False
        return True


def es8388(i2c: I2C) -> Codec:
    return Codec(i2c, 0x10, _ES8388_ON, _ES8388_OFF)


def es7210(i2c: I2C) -> Codec:
    return Codec(i2c, 0x40, _ES7210_ON, _ES7210_OFF)
