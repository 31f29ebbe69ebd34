"""The Grove socket's I2C bus, which borrows two of the free pins."""

from typing import TYPE_CHECKING

from drivers.buses.i2c_port import I2cPort

if TYPE_CHECKING:
    from boards.tab5.devices.gpio import FreePins
    from boards.tab5.mainboard import Mainboard


def create(board: Mainboard) -> I2cPort:
    pins: FreePins = board.get("gpio")
    return I2cPort(pins.port_a_bus, pins.note_answer)
