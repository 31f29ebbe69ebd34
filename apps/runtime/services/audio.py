"""claw.audio: tones, melodies and sound files."""

import asyncio
from typing import TYPE_CHECKING, Awaitable

from apps.files import wav
from apps.runtime import checks, places
from system.errors import HardwareError
from system.pacing import Pacer

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from drivers.audio.path import Audio

MAX_NOTES = 200
MAX_NOTE_MS = 10_000
MAX_HZ = 12_000
MIN_LOOP_MS = 100
_PIECE_BYTES = 4096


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

    CALLS = ("tone", "melody", "play", "is_playing", "stop")

    async def tone(self, hz: object = 880, ms: object = 200) -> bool:
        return await self.melody([(hz, ms)])

    async def melody(self, notes: object) -> bool:
        notes = [_note(note) for note in checks.sequence(notes, "notes", MAX_NOTES)]
        return await self._sound(self._audio.melody(self._owner, notes))

    async def play(self, path: object, loop: object = False) -> bool:
        found = await places.find(self._run, path, places.SOUNDS)
        with found.medium, open(found.path, "rb") as file:
            sound = wav.read(file)
        if loop and sound.length_ms < MIN_LOOP_MS:
            raise ValueError(f"a sound that loops lasts at least {MIN_LOOP_MS} ms")
        return await self._sound(self._stream(found, sound, bool(loop)))

    def is_playing(self) -> bool:
        return self._is_running()

    async def _sound(self, work: Awaitable[None]) -> bool:
        if self._run.surface and not self._run.is_shown:  # A hidden trial run stays silent.
            return True
        await self._start(work)
        return not self._fault

    async def _stream(self, found: places.Found, sound: wav.Sound, loops: bool) -> None:
        piece, pacer = memoryview(bytearray(_PIECE_BYTES)), Pacer()
        speaker = self._audio.play(self._owner, sound.rate, sound.channels)
        with found.medium, open(found.path, "rb") as file, speaker:
            left = sound.end - file.seek(sound.start)
            while left and (count := file.readinto(piece[:left])):
                await speaker.write(piece[:count])
                await pacer.rest()
                left -= count
                if loops and not left:
                    left = sound.end - file.seek(sound.start)
            await speaker.drain()


def _note(note: object) -> tuple[int, int]:
    if not isinstance(note, (list, tuple)) or len(note) != 2:
        raise TypeError("a note is (hz, ms)")
    return checks.integer(note[0], "hz", 0, MAX_HZ), checks.integer(note[1], "ms", 1, MAX_NOTE_MS)
