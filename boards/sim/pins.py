"""The ESP32's `machine.Pin`, `PWM` and `I2C`, wired to the virtual hardware."""

import errno
import struct
from typing import Callable

import _sim

from boards.sim import interrupts

_BUSES = {(0, 32, 31): "i2c.transfer", (1, 54, 53): "port_a.transfer"}  # By id, SCL and SDA.
_NOTHING = bytearray()


class Pin:
    IN = 1
    OUT = 3
    IRQ_FALLING = 2

    def __init__(self, id: int, mode: int | None = None, *, value: int | None = None) -> None:
        self.id = id
        self.init(mode, value=value)

    def init(self, mode: int | None = None, *, value: int | None = None) -> None:
        if value is not None:
            self.value(value)
        if mode is not None:
            _sim.wire("gpio.set_mode", bytes((self.id, mode)), _NOTHING)

    def value(self, level: int | None = None) -> int | None:
        if level is not None:
            _sim.wire("gpio.write", bytes((self.id, bool(level))), _NOTHING)
            return None
        reply = bytearray(1)
        _sim.wire("gpio.read", bytes((self.id,)), reply)
        return reply[0]

    def irq(self, handler: Callable[["Pin"], object], trigger: int) -> None:
        interrupts.on(self.id, lambda: handler(self))
        _sim.wire("gpio.watch", bytes((self.id, trigger)), _NOTHING)


class PWM:
    def __init__(self, pin: Pin, *, freq: int, duty_u16: int) -> None:
        self._pin = pin
        self._hertz = freq
        self.duty_u16(duty_u16)

    def duty_u16(self, duty: int) -> None:
        _sim.wire("gpio.pwm", struct.pack("<BIH", self._pin.id, self._hertz, duty), _NOTHING)


class I2C:
    def __init__(
        self, id: int, *, scl: Pin, sda: Pin, freq: int = 400_000, timeout: int = 50_000
    ) -> None:
        self._call = _BUSES[id, scl.id, sda.id]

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
