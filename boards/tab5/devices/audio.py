"""The two codecs, and the speaker's amplifier. The I2S pins are in drivers/audio/esp.c."""

from typing import TYPE_CHECKING

from drivers.chips import audio_codecs

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard


class Codecs:
    def __init__(self, board: Mainboard) -> None:
        self._switches = board.get("switches")
        self._output = audio_codecs.es8388(board.i2c)
        self._input = audio_codecs.es7210(board.i2c)

    def start(self, is_recording: bool) -> None:
        if is_recording:
            self._input.set_power(True)
        else:  # The amplifier comes on last and goes off first, or it would pop.
            self._output.set_power(True)
            self._switches.set("speaker", not self._switches.is_on("headphones"))

    def stop(self, is_recording: bool) -> None:
        if is_recording:
            self._input.set_power(False)
        else:
            self._switches.set("speaker", False)
            self._output.set_power(False)

    def describe(self) -> dict[str, bool]:
        return {"speaker": self._output.answers(), "microphone": self._input.answers()}


def create(board: Mainboard) -> Codecs:
    return Codecs(board)
