"""The microSD slot. It shares its controller with the radio, which has slot 1."""

from typing import TYPE_CHECKING

import machine

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard


def create(board: Mainboard) -> machine.SDCard:
    return open_slot()


def open_slot() -> machine.SDCard:
    return machine.SDCard(slot=0, width=4, ldo=4)  # Slot 0 has fixed pins, 39 to 44.
