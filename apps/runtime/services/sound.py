"""claw.audio and claw.microphone. An app makes tones, and learns only how loud the room is."""

import asyncio
from typing import TYPE_CHECKING, Any, Coroutine

from apps.runtime import checks
from apps.runtime.errors import Denied
from system.errors import HardwareError

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from drivers.audio.path import Audio

MAX_NOTES = 200
MAX_NOTE_MS = 10_000
MAX_HZ = 12_000
UNUSED_MS = 5000
_PIECE_MS = 50
_RATE = 16000


class _Sound:
    """Holds the audio path through one task at a time, and lets go when the run ends."""

    def __init__(self, run: Run, audio: Audio) -> None:
        self._run = run
        self._audio = audio
        self._owner = "the app " + run.name
        self._task: asyncio.Task[None] | None = None
        self._fault: HardwareError | None = None

    def stop(self) -> None:
        if self._is_running() and self._task:
            self._task.cancel()
        self._task = None

    close = stop

    def _is_running(self) -> bool:
        return bool(self._task and not self._task.done())

    async def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except HardwareError as error:
                self._fault = error

        self.stop()
        self._fault = None
        self._task = asyncio.create_task(guarded())
        await asyncio.sleep_ms(0)  # The old task lets go, and the new one opens the path or fails.


class AppSpeaker(_Sound):
    CALLS = ("tone", "melody", "stop")

    async def tone(self, hz: Any = 880, ms: Any = 200) -> bool:
        return await self.melody([(hz, ms)])

    async def melody(self, notes: Any) -> bool:
        notes = [_note(note) for note in checks.sequence(notes, "notes", MAX_NOTES)]
        if self._run.surface and not self._run.is_shown:  # A hidden trial run stays silent.
            return True
        await self._start(self._audio.melody(self._owner, notes))
        return not self._fault


class AppMicrophone(_Sound):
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
            raise OSError(self._fault.coded)
        return self._level

    async def _listen(self) -> None:
        piece, self._level = bytearray(2 * _RATE * _PIECE_MS // 1000), 0
        with self._audio.record(self._owner, _RATE) as microphone:
            while self._unused_ms < UNUSED_MS and self._run.is_shown:
                await microphone.read_into(piece)
                self._level = microphone.level
                self._unused_ms += _PIECE_MS


def _note(note: Any) -> tuple[int, int]:
    if not isinstance(note, (list, tuple)) or len(note) != 2:
        raise TypeError("a note is (hz, ms)")
    return checks.integer(note[0], "hz", 0, MAX_HZ), checks.integer(note[1], "ms", 1, MAX_NOTE_MS)
