"""claw.audio: tones and melodies."""

import asyncio
from typing import TYPE_CHECKING, Awaitable

from apps.runtime import checks
from system.errors import HardwareError

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from drivers.audio.path import Audio

MAX_NOTES = 200
MAX_NOTE_MS = 10_000
MAX_HZ = 12_000


class AudioUser:
    """A run's hold on the audio path: one task at a time, which ends with the run."""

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

    async def _start(self, work: Awaitable[None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except HardwareError as error:
                self._fault = error

        self.stop()
        self._fault = None
        self._task = asyncio.create_task(guarded())
        await asyncio.sleep_ms(0)  # The old task lets go, and the new one opens the path or fails.


class ClawAudio(AudioUser):
    """One run's use of the speaker."""

    CALLS = ("tone", "melody", "stop")

    async def tone(self, hz: object = 880, ms: object = 200) -> bool:
        return await self.melody([(hz, ms)])

    async def melody(self, notes: object) -> bool:
        notes = [_note(note) for note in checks.sequence(notes, "notes", MAX_NOTES)]
        if self._run.surface and not self._run.is_shown:  # A hidden trial run stays silent.
            return True
        await self._start(self._audio.melody(self._owner, notes))
        return not self._fault


def _note(note: object) -> tuple[int, int]:
    if not isinstance(note, (list, tuple)) or len(note) != 2:
        raise TypeError("a note is (hz, ms)")
    return checks.integer(note[0], "hz", 0, MAX_HZ), checks.integer(note[1], "ms", 1, MAX_NOTE_MS)
