"""Who answers on the internal I2C bus."""

from typing import TYPE_CHECKING

from drivers.devices import answering

if TYPE_CHECKING:
    from machine import I2C

    from boards.tab5.mainboard import Mainboard

_CHIPS = {
    0x10: "ES8388 speaker codec",
    0x14: "GT911 touch",
    0x32: "RX8130 clock",
    0x36: "SC202CS camera",
    0x40: "ES7210 microphone codec",
    0x41: "INA226 battery monitor",
    0x43: "PI4IOE5V6408 expander 1",
    0x44: "PI4IOE5V6408 expander 2",
    0x55: "ST712x touch",
    0x68: "BMI270 motion sensor",
}


class InternalBus:
    def __init__(self, i2c: I2C) -> None:
        self._i2c = i2c

    def describe(self) -> dict[str, object]:
        with answering("internal bus"):
            found = self._i2c.scan()
        return {"devices": [{"address": f"0x{at:02x}", "chip": _CHIPS.get(at)} for at in found]}


def create(board: Mainboard) -> InternalBus:
    return InternalBus(board.i2c)
