"""SPI on the M5-Bus."""

from typing import TYPE_CHECKING

import machine

from drivers.buses.spi_port import SpiPort

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard


def _open_bus(hertz: int, mode: int) -> machine.SPI:
    pins = {"sck": machine.Pin(5), "mosi": machine.Pin(18), "miso": machine.Pin(19)}
    return machine.SPI(1, baudrate=hertz, polarity=mode >> 1, phase=mode & 1, **pins)


def create(board: Mainboard) -> SpiPort:
    return SpiPort(_open_bus, machine.Pin(45, machine.Pin.OUT, value=1))
