"""The M5-Bus pins that nothing else uses, and that do not strap the processor's boot."""

from typing import TYPE_CHECKING

from machine import Pin

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard


class FreePins:
    numbers = (2, 3, 4, 16, 17, 47, 48, 51, 52)

    def __init__(self) -> None:
        self._outputs: dict[int, Pin] = {}

    def drive(self, number: int, level: bool | None) -> None:
        """The pin holds its level until the next reset. None lets it go."""
        if level is None:
            self._outputs.pop(number, None)
            Pin(number, Pin.IN)
        else:
            self._outputs[number] = Pin(number, Pin.OUT, value=level)

    def describe(self, number: int) -> dict[str, object]:
        is_output = number in self._outputs
        pin = self._outputs[number] if is_output else Pin(number, Pin.IN)
        return {"pin": number, "mode": "output" if is_output else "input", "level": pin.value()}


def create(board: Mainboard) -> FreePins:
    return FreePins()
