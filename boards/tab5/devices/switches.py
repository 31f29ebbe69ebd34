"""The power and reset lines behind the Tab5's two I/O expanders."""

from typing import TYPE_CHECKING

from drivers.chips.pi4ioe5v6408 import Expander

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard

_ADDRESSES = (0x43, 0x44)

# The expander, the bit, and the level that means on.
_OUTPUTS = {
    "external_antenna": (0, 0, True),
    "speaker": (0, 1, True),
    "external_5v": (0, 2, True),
    "camera": (0, 6, True),
    "wifi": (1, 0, True),
    "usb_5v": (1, 3, True),
    "quick_charge": (1, 5, False),
    "charger": (1, 7, True),
}
_INPUTS = {"headphones": (0, 7), "charger_status": (1, 6)}

# These are not among the outputs, so that no caller can drive the 1.8 V LCD reset to 3.3 V.
_LCD_RESET = 4
_TOUCH_RESET = 5
_POWER_OFF = 4

_RESET_MS = 100
_POWER_OFF_PULSES = 5
_PULSE_MS = 100


class Switches:
    def __init__(self, board: Mainboard) -> None:
        self._wait_ms = board.wait_ms
        self._expanders = [Expander(board.i2c, address) for address in _ADDRESSES]

    def reset_screen(self) -> None:
        """Sets the first expander up, with the panel and its touch chip held in reset."""
        self._expanders[0].configure(
            latch=0x44, outputs=0x7F, floating=0x00, pull_up=0x7F, pulled=0x7F
        )

    def power_radio(self) -> None:
        """Sets the second expander up. It is never reset, as that would cut the radio's power."""
        self._expanders[1].configure(
            latch=0x09, outputs=0xB9, floating=0x06, pull_up=0xB9, pulled=0xF9
        )

    def release_screen(self) -> None:
        self._wait_ms(_RESET_MS)
        self._expanders[0].release(_LCD_RESET)
        self._expanders[0].drive(_TOUCH_RESET, True)
        self._wait_ms(_RESET_MS)

    def set(self, name: str, is_on: bool) -> None:
        expander, bit, on_level = _OUTPUTS[name]
        self._expanders[expander].drive(bit, is_on == on_level)

    def is_on(self, name: str) -> bool:
        if name in _INPUTS:
            expander, bit = _INPUTS[name]
            return self._expanders[expander].sensed(bit)
        expander, bit, on_level = _OUTPUTS[name]
        return self._expanders[expander].driven(bit) == on_level

    def describe(self) -> dict[str, bool]:
        return {name: self.is_on(name) for name in list(_OUTPUTS) + list(_INPUTS)}

    def power_off(self) -> None:
        """Returns only if the power stayed on."""
        for _ in range(_POWER_OFF_PULSES):
            for level in (True, False):
                self._expanders[1].drive(_POWER_OFF, level)
                self._wait_ms(_PULSE_MS)


def create(board: Mainboard) -> Switches:
    return Switches(board)
