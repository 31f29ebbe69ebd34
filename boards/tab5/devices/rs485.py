"""The RS485 socket. Its pins are in drivers/rs485/esp.c."""

from typing import TYPE_CHECKING

from drivers.rs485.line import Line

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard


def create(board: Mainboard) -> Line:
    return Line()
