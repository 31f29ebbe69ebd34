"""claw.microphone. An app learns only how loud the room is."""

from apps.runtime.permissions import Denied
from apps.runtime.services.audio import AudioUser

UNUSED_MS = 5000
_PIECE_MS = 50
_RATE = 16000


class ClawMicrophone(AudioUser):
    """One run's use of the microphone."""

    CALLS = ("level", "stop")
    _level = 0
    _unused_ms = 0

    async def level(self) -> int:
        if not self._run.is_shown:
            raise Denied("only the app on the screen may listen")
        if self._fault and self._fault.code == "cancelled":
            raise Denied("the user turned the microphone off")
        self._unused_ms = 0
        if not self._is_running():
            await self._start(self._listen())
        if self._fault:
            raise self._fault
        return self._level

    async def _listen(self) -> None:
        piece, self._level = bytearray(2 * _RATE * _PIECE_MS // 1000), 0
        with self._audio.record(self._owner, _RATE) as microphone:
            while self._unused_ms < UNUSED_MS and self._run.is_shown:
                await microphone.read_into(piece)
                self._level = microphone.level
                self._unused_ms += _PIECE_MS
