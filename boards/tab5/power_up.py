"""Brings the board up, in the order that its makers' code follows."""

from typing import Callable

import machine

from boards.tab5.mainboard import Mainboard
from drivers.devices import Unavailable
from system import log


def power_up(wait_ms: Callable[[int], None], is_simulated: bool = False) -> Mainboard:
    """A step that fails is logged, and the rest go on."""
    board = Mainboard(wait_ms, is_simulated)
    screen, switches = board.get("screen"), board.get("switches")
    for step in (
        switches.reset_screen,
        switches.power_radio,
        switches.release_screen,
        screen.start,
        lambda: switches.set("charger", True),
        lambda: board.get("battery"),  # Its first reading takes 40 ms, and is then ready in time.
    ):
        try:
            step()
        except Unavailable as reason:
            log.warning(str(reason))
    return board


def release_pins(board: Mainboard) -> None:
    """Only a power cut is sure to leave the owner's outputs undriven, so other resets need this."""
    if machine.reset_cause() != machine.PWRON_RESET:
        board.get("gpio").release_all()
