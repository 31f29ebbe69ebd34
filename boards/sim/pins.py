"""The ESP32's `machine.Pin`, `PWM`, `ADC` and `I2C`, wired to the virtual hardware."""

import errno
import struct
from typing import Callable

import _sim

from boards.sim import interrupts

_BUSES = {(0, 32, 31): "i2c.transfer", (1, 54, 53): "port_a.transfer"}  # By id, SCL and SDA.
_NOTHING = bytearray()
_PWM, _ADC, _I2C = 16, 17, 18  # As in host/tabclaw/sim/hardware/gpio.py.
_UNCHANGED = -1
_PWM_CHANNELS, _PWM_TIMERS = 8, 4


class Pin:
    IN = 1
    OUT = 3
    PULL_DOWN = IRQ_RISING = 1
    PULL_UP = IRQ_FALLING = 2

    def __init__(
        self,
        id: int,
        mode: int | None = None,
        pull: int | None = _UNCHANGED,
        *,
        value: int | None = None,
    ) -> None:
        self.id = id
        self.init(mode, pull, value=value)

    def init(
        self, mode: int | None = None, pull: int | None = _UNCHANGED, *, value: int | None = None
    ) -> None:
        if value is not None:
            self.value(value)
        if mode is not None:
            _sim.wire("gpio.set_mode", bytes((self.id, mode)), _NOTHING)
        if pull != _UNCHANGED:
            _sim.wire("gpio.set_pull", bytes((self.id, pull or 0)), _NOTHING)

    def value(self, level: int | None = None) -> int | None:
        if level is not None:
            _sim.wire("gpio.write", bytes((self.id, bool(level))), _NOTHING)
            return None
        reply = bytearray(1)
        _sim.wire("gpio.read", bytes((self.id,)), reply)
        return reply[0]

    def irq(self, handler: Callable[["Pin"], object] | None, trigger: int = 3) -> None:
        """An interrupt that is on its way still reaches the handler that it was raised for."""
        if handler:
            interrupts.on(self.id, lambda: handler(self))
        _sim.wire("gpio.watch", bytes((self.id, trigger if handler else 0)), _NOTHING)


class PWM:
    _running: dict[int, int] = {}  # The hertz, by pin.

    def __init__(self, pin: Pin, *, freq: int, duty_u16: int) -> None:
        running = PWM._running | {pin.id: freq}
        if len(running) > _PWM_CHANNELS or len(set(running.values())) > _PWM_TIMERS:
            raise RuntimeError("out of PWM channels or timers")
        if not 2 <= freq <= 40_000_000:
            raise ValueError("the frequency is out of reach")
        PWM._running, self._pin = running, pin
        self.duty_u16(duty_u16)
        pin.init(_PWM)

    def duty_u16(self, duty: int) -> None:
        if not 0 <= duty <= 0xFFFF:
            raise ValueError("duty_u16 must be from 0 to 65536")
        hertz = PWM._running[self._pin.id]
        _sim.wire("gpio.pwm", struct.pack("<BIH", self._pin.id, hertz, duty), _NOTHING)

    def deinit(self) -> None:
        """It goes on driving the pin, low, until that is given a mode."""
        self.duty_u16(0)
        del PWM._running[self._pin.id]


class ADC:
    ATTN_11DB = 3

    def __init__(self, pin: Pin, *, atten: int) -> None:
        if not (16 <= pin.id <= 23 or 49 <= pin.id <= 54):
            raise ValueError("invalid pin")
        self._pin = pin
        pin.init(_ADC, None)

    def read_uv(self) -> int:
        reply = bytearray(2)
        _sim.wire("gpio.measure", bytes((self._pin.id,)), reply)
        return 1000 * int.from_bytes(reply, "little")


class I2C:
    def __init__(
        self, id: int, *, scl: Pin, sda: Pin, freq: int = 400_000, timeout: int = 50_000
    ) -> None:
        self._call = _BUSES[id, scl.id, sda.id]
        for pin in (scl, sda):
            pin.init(_I2C, Pin.PULL_UP)

    def scan(self) -> list[int]:
        return [address for address in range(0x08, 0x78) if self._answers(address)]

    def writeto(self, address: int, data: bytes | bytearray | memoryview) -> int:
        self._transfer(address, bytes(data), _NOTHING)
        return len(data)

    def readfrom(self, address: int, count: int) -> bytes:
        data = bytearray(count)
        self._transfer(address, b"", data)
        return bytes(data)

    def writeto_mem(
        self,
        address: int,
        register: int,
        data: bytes | bytearray | memoryview,
        *,
        addrsize: int = 8,
    ) -> None:
        self.writeto(address, register.to_bytes(addrsize // 8, "big") + bytes(data))

    def readfrom_mem(self, address: int, register: int, count: int, *, addrsize: int = 8) -> bytes:
        data = bytearray(count)
        self.readfrom_mem_into(address, register, data, addrsize=addrsize)
        return bytes(data)

    def readfrom_mem_into(
        self, address: int, register: int, into: bytearray | memoryview, *, addrsize: int = 8
    ) -> None:
        self._transfer(address, register.to_bytes(addrsize // 8, "big"), into)

    def _answers(self, address: int) -> bool:
        try:
            self.writeto(address, b"")
        except OSError as error:
            if error.errno == errno.ENODEV:
                return False
            raise
        return True

    def _transfer(self, address: int, out: bytes, into: bytearray | memoryview) -> None:
        _sim.wire(self._call, struct.pack("<BH", address, len(into)) + out, into)
