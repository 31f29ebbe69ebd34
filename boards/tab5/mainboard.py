"""The Tab5's internal I2C bus, and the devices on and around it."""

from typing import Callable

import machine

from drivers.devices import Devices

_SDA = 31
_SCL = 32
_I2C_HZ = 400_000


class Mainboard(Devices):
    """The Tab5's devices. Make only one: a second `machine.I2C(0)` takes C drivers' bus."""

    def __init__(self, wait_ms: Callable[[int], None], is_simulated: bool) -> None:
        super().__init__(self._create_by_name)
        self.wait_ms = wait_ms
        self.is_simulated = is_simulated
        self.i2c = machine.I2C(0, scl=machine.Pin(_SCL), sda=machine.Pin(_SDA), freq=_I2C_HZ)

    def _create_by_name(self, name: str) -> object:
        return __import__("boards.tab5.devices." + name, None, None, ("create",)).create(self)
