"""The clock chip, which a supercapacitor keeps going while the power is off."""

from typing import TYPE_CHECKING

from drivers.chips.rx8130 import Rx8130
from drivers.devices import answering

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard


def create(board: Mainboard) -> Rx8130:
    with answering("clock chip"):
        return Rx8130(board.i2c)
