"""Sends what the microphone hears to the transcriber.

One on the owner's own network gets it while it is being said. Any other gets nothing until the
recording has ended, since until then it can be cancelled. Neither gets a recording without speech.
"""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

import _audio

from apps.files import wav
from firmware.features.voice.speech_gate import SpeechGate
from system.errors import Failure

if TYPE_CHECKING:
    from drivers.audio.path import Audio
    from firmware.features.voice.client import Speech

RATE = 16_000
MIN_MS = 600  # Anything shorter is a slip of the finger, and never leaves the device.
TAIL_MS = 200  # People let go just before their last word ends.
PAUSE_MS = 1000  # So long a silence ends a request.
PATIENCE_MS = 6000  # For a request to begin.
MAX_BACKLOG_BYTES = 768 * 1024  # 24 s, for a slow connection.

_PIECE_MS = 100
_BYTES_PER_MS = 2 * RATE // 1000
_UNKNOWN_SIZE = 0x7FFFF000  # Decoders read such a file to its end.


class Dictation:
    """One act of listening: for `limit_ms`, or if `is_open_ended` until `finish` if sooner."""

    def __init__(self, speech: Speech, audio: Audio, limit_ms: int, is_open_ended: bool) -> None:
        self.is_listening = True
        self.is_withdrawn = False  # If it ends while this is set, it counts as cancelled.
        self.ends_by_itself = False  # At a pause, or if nobody speaks.
        self.follows_wake_word = False  # It then begins where the word ended.
        self.on_progress: Callable[[], object] = lambda: None
        self.level = 0
        self.heard_ms = 0
        self._speech = speech
        self._audio = audio
        self._limit_ms = limit_ms
        self._size = None if is_open_ended else limit_ms * _BYTES_PER_MS
        self._started = time.ticks_ms()
        self._backlog = [wav.mono_header(RATE, self._size or _UNKNOWN_SIZE)]
        self._changed = asyncio.Event()
        self._gate = SpeechGate()
        self._upload: asyncio.Task[str | Exception] | None = None

    def finish(self) -> None:
        """By the clock, so that sound which is still in the microphone's buffer is not lost."""
        held_ms = time.ticks_diff(time.ticks_ms(), self._started)
        self._limit_ms = min(self._limit_ms, max(held_ms, self.heard_ms) + TAIL_MS)

    async def run(self, owner: str) -> str:
        """The words, if there were any."""
        try:
            await self._listen(owner)
            # Given silence, Whisper invents words. An upload that is cut off is never transcribed.
            is_wanted = self._has_words and not self.is_withdrawn
            if not (is_wanted or (self._upload and self._upload.done())):
                return ""
            self.is_listening = False
            self.on_progress()
            self._upload = self._upload or asyncio.create_task(self._transcribe())
            self._changed.set()
            result = await self._upload
        finally:
            if self._upload:
                self._upload.cancel()
        if isinstance(result, Exception):
            raise result
        return result

    @property
    def _has_words(self) -> bool:
        return self._gate.has_speech and self.heard_ms >= MIN_MS

    @property
    def _is_over(self) -> bool:
        if self.heard_ms >= self._limit_ms or (self._upload and self._upload.done()):
            return True
        if self._gate.has_speech:
            return self.ends_by_itself and self._gate.quiet_pieces * _PIECE_MS >= PAUSE_MS
        return self.ends_by_itself and self.heard_ms >= PATIENCE_MS

    async def _listen(self, owner: str) -> None:
        piece = bytearray(_PIECE_MS * _BYTES_PER_MS)
        is_live = self._speech.transcribes_locally
        waiting = 0  # The pieces from before the upload, which the network did not hold up.
        with self._audio.record(owner, RATE) as microphone:
            if self.follows_wake_word:
                self._take_overheard(piece)
            while not self._is_over:
                self.on_progress()
                await microphone.read_into(piece)
                if self._upload and (len(self._backlog) - waiting) * len(piece) > MAX_BACKLOG_BYTES:
                    raise Failure("network", "The network is too slow to carry speech.")
                self._backlog.append(bytes(piece))
                self._changed.set()
                self._gate.add(_audio.loudness(piece), not self.ends_by_itself)
                self.level = microphone.level
                self.heard_ms += _PIECE_MS
                if is_live and not self._upload and self._has_words:
                    waiting = len(self._backlog)
                    self._upload = asyncio.create_task(self._transcribe())

    def _take_overheard(self, piece: bytearray) -> None:
        """If the detector had fallen behind, a short request may be there whole."""
        while size := self._audio.take_overheard(piece):
            if size == len(piece) and self.heard_ms:  # The first may hold the wake word's end.
                self._gate.add(_audio.loudness(piece), False)
            self._backlog.append(bytes(piece[:size]))
            self.heard_ms += size // _BYTES_PER_MS

    async def _transcribe(self) -> str | Exception:
        # A failure is returned: asyncio reports one that is raised before anyone awaits the task.
        try:
            size = self._size and wav.HEADER_BYTES + self._size
            return await self._speech.transcribe(self._read, "wav", size)
        except Exception as error:
            return error

    async def _read(self) -> bytes:
        while not self._backlog and self.is_listening:
            self._changed.clear()
            await self._changed.wait()
        return self._backlog.pop(0) if self._backlog else b""
