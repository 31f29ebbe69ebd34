"""The Grove socket's I2C bus."""

from typing import TYPE_CHECKING

import machine

from drivers.buses.i2c_port import I2cPort

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard


def create(board: Mainboard) -> I2cPort:
    return I2cPort(machine.I2C(1, scl=machine.Pin(54), sda=machine.Pin(53), freq=100_000))
