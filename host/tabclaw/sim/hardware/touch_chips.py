"""The GT911 and the ST712x. Only the one that goes with the fitted panel answers."""

import math
import struct

from tabclaw.sim.hardware.expanders import Switches
from tabclaw.sim.hardware.gpio import Gpio
from tabclaw.sim.hardware.i2c import Chip, Misuse
from tabclaw.sim.hardware.inputs import Point, Touch
from tabclaw.sim.hardware.panel import Panel
from tabclaw.sim.hardware.timeline import Timeline

INTERRUPT_PIN = 23


class TouchChip(Chip):
    address_bytes = 2
    boot_ms = 50  # From the end of its reset to its first answer.

    def __init__(
        self, finger: Touch, panel: Panel, switches: Switches, gpio: Gpio, timeline: Timeline
    ) -> None:
        self._finger = finger
        self._panel = panel
        self._switches = switches
        self._gpio = gpio
        self._timeline = timeline
        switches.listeners.append(self._follow_reset)
        self.reset()

    def reset(self) -> None:
        self._ready_at = math.inf
        self._was_interrupt_high = False
        self._point: Point | None = None
        self._has_news = False

    def answers(self) -> bool:
        return self._timeline.now_ms() >= self._ready_at

    def _follow_reset(self) -> None:
        if not self._switches.is_on("touch"):
            self.reset()
        elif self._ready_at == math.inf:
            self._ready_at = self._timeline.now_ms() + self.boot_ms
            self._was_interrupt_high = bool(self._gpio.driven(INTERRUPT_PIN))

    def _sense(self) -> Point | None:
        return self._finger.answer("read", [])  # type: ignore[return-value]


class Gt911(TouchChip):
    """At 0x14, which it takes only if its interrupt pin was high as it left reset."""

    def answers(self) -> bool:
        return self._panel.model == "ili9881c" and self._was_interrupt_high and super().answers()

    def read(self, register: int, count: int) -> bytes:
        if register == 0x8140:
            return b"911\0"[:count]
        if register != 0x814E:
            raise Misuse(f"the GT911's register {register:#x} is not a report")
        # It holds a report until that is acknowledged, and makes none against the pull-up.
        if not self._has_news and self._gpio.driven(INTERRUPT_PIN) is False:
            before, self._point = self._point, self._sense()
            self._has_news = self._point != before
        status = 0x80 | bool(self._point) if self._has_news else 0
        x, y = self._point if self._point and self._has_news else (0, 0)
        return struct.pack("<BBHH35x", status, 0, x, y)[:count]

    def write(self, register: int, data: bytes) -> None:
        if (register, data) != (0x814E, b"\0"):
            raise Misuse("the GT911 takes no write but the acknowledgement of a report")
        self._has_news = False


class St712x(TouchChip):
    """It senses through its panel, and so not while that is off."""

    slots = 10
    slot_in_use = 0
    firmware: int | None = None  # To report another version than the panel's.

    def answers(self) -> bool:
        return self._panel.model != "ili9881c" and super().answers()

    def interrupt(self) -> None:
        if self.is_fitted and self.answers() and self._senses():
            self._gpio.pulse_low(INTERRUPT_PIN)

    def _senses(self) -> bool:
        return self._panel.shows_picture and self._panel.is_on

    def read(self, register: int, count: int) -> bytes:
        if register == 0x0000:
            return bytes([self.firmware or {"st7121": 1, "st7123": 3}[self._panel.model]])
        if register == 0x0009:
            return bytes([self.slots])
        if register == 0x0010:
            if self._gpio.driven(INTERRUPT_PIN) is not None:
                raise Misuse("the ST712x drives its interrupt pin, and so does the processor")
            self._point = self._sense() if self._senses() else None
            return bytes([0x08 if self._point else 0])
        if (register, count) != (0x0014, 7 * self.slots):
            raise Misuse("the ST712x's points are read all at once, from 0x0014")
        report = bytearray(count)
        if self._point:
            x, y = self._point
            struct.pack_into(">HH", report, 7 * self.slot_in_use, 0x8000 | x, y)
        return bytes(report)
