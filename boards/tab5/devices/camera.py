"""The SC202CS. Between uses it is held in reset, where it can see nothing."""

from typing import TYPE_CHECKING

import _camera

if TYPE_CHECKING:
    from boards.tab5.mainboard import Mainboard

_WAKE_MS = 100


class Sc202cs:
    def __init__(self, board: Mainboard) -> None:
        self._switches = board.get("switches")
        self._wait_ms = board.wait_ms

    def wake(self) -> None:
        self._switches.set("camera", True)

    def start(self) -> None:
        """After `wake`. It blocks its thread."""
        self._wait_ms(_WAKE_MS)
        _camera.start()

    def stop(self) -> None:
        _camera.stop()
        self._switches.set("camera", False)


def create(board: Mainboard) -> Sc202cs:
    return Sc202cs(board)
