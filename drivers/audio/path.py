"""The one way to the speaker and the microphones. They share a bus, so users take turns.

The ear alone runs beside the speaker, so that a wake word can interrupt it.
"""

import asyncio
from typing import TYPE_CHECKING

import _audio

from drivers import access
from drivers.events import MICROPHONE, OVERHEARING
from system import keys
from system.errors import HardwareError

if TYPE_CHECKING:
    from drivers.devices import Devices
    from system.events import Events
    from system.settings import Settings

MIN_RATE, MAX_RATE = 8000, 48000
TONE_RATE = 32000
STALL_MS = 2000
_POLL_MS = 20
_TONE_PIECE_SAMPLES = 2048


class Audio:
    """The audio path, in 16-bit little-endian PCM. `owner` is a name that the user knows."""

    def __init__(self, devices: Devices, settings: Settings, events: Events) -> None:
        self._devices = devices
        self._settings = settings
        self._events = events
        self._stream: _Stream | None = None
        self._paused: _Stream | None = None  # A recording, during an alert.
        self._ear: Ear | None = None
        _audio.set_ear(False)  # It would outlive a soft reset.

    @property
    def owner(self) -> str | None:
        stream = self._paused or self._stream
        return stream.owner if stream else None

    @property
    def is_recording(self) -> bool:
        stream = self._paused or self._stream
        return bool(stream and stream.RECORDS)

    @property
    def volume(self) -> int:
        return int(self._settings[keys.VOLUME])

    def record(self, owner: str, rate: int = 16000) -> "Microphone":
        """For a `with`. It gives one channel."""
        return Microphone(self, owner, rate, 1)

    def overhear(self, owner: str) -> "Ear":
        """For a `with`. It takes nobody's turn, and hears nothing while another records."""
        return Ear(self, owner)

    def take_overheard(self, buffer: bytearray) -> int:
        """From what the ear had heard, and not yet given, when a recording took over."""
        return _audio.ear_into(buffer, 0) if self._ear else 0

    def play(self, owner: str, rate: int = 16000, channels: int = 1) -> "Speaker":
        """For a `with`. Leaving it cuts the sound off, so `drain` first."""
        return Speaker(self, owner, rate, channels)

    async def tone(self, owner: str, hz: int = 880, ms: int = 200) -> None:
        await self.melody(owner, [(hz, ms)])

    async def melody(self, owner: str, notes: list[tuple[int, int]]) -> None:
        """Each note is its pitch in hertz, or 0 for a rest, and its length in milliseconds."""
        piece = memoryview(bytearray(2 * _TONE_PIECE_SAMPLES))
        with self.play(owner, TONE_RATE) as speaker:
            for hz, ms in notes:
                total = TONE_RATE * ms // 1000
                for start in range(0, total, _TONE_PIECE_SAMPLES):
                    _audio.tone_into(piece, hz, TONE_RATE, start, total)
                    await speaker.write(piece[: 2 * (total - start)])
            await speaker.drain()

    async def alert(self, owner: str, notes: list[tuple[int, int]]) -> None:
        """A melody that must be heard. A recording pauses for it, and another sound is cut off."""
        if self._stream and self._stream.RECORDS:
            self._paused = self._stream
            self._paused.lost_earlier += _audio.bytes_lost()
            self._stop(self._stream)
        self._close_current()
        try:
            await self.melody(owner, notes)
        finally:
            paused, self._paused = self._paused, None
            if paused:
                self.open(paused)

    def cancel(self) -> None:
        """Stops the stream. Its holder's next call raises `cancelled`."""
        if self._paused:
            self.close(self._paused)
        self._close_current()

    def power_down(self) -> None:
        """Each use ends with this. But a start, or a restart in mid-sound, leaves the codecs on."""
        if not self.owner:
            self._stop_codec(False)
            if not self._ear:
                self._stop_codec(True)

    def open_ear(self, ear: "Ear") -> None:
        self._ear = ear
        self._events.emit(OVERHEARING, {"active": True, "owner": ear.owner})
        try:
            _audio.set_ear(True)
            if not self._stream:
                self._devices.get("audio").start(True)
        except (OSError, HardwareError) as error:
            self.close_ear()
            raise access.failure(Microphone.PART, error) if isinstance(error, OSError) else error

    def close_ear(self, is_refused: bool = False) -> None:
        """A sound that plays beside it is cut off, as they share the bus."""
        ear, self._ear = self._ear, None
        if ear:
            if not (self._stream and self._stream.RECORDS):
                self._close_current()
                self._stop_codec(True)
            _audio.set_ear(False)
            self._events.emit(
                OVERHEARING, {"active": False, "owner": ear.owner, "is_refused": is_refused}
            )

    def describe(self) -> dict[str, object]:
        found: dict[str, object] = self._devices.get("audio").describe()
        return found | {"volume": self.volume, "owner": self.owner}

    def open(self, stream: "_Stream") -> None:
        if self._stream:
            raise access.busy(self._stream.PART, self._stream.owner)
        codecs = self._devices.get("audio")
        self._stream = stream
        self._announce(stream, True)
        try:
            _audio.start(stream.rate, stream.channels, stream.RECORDS)  # The codecs need its clock.
            codecs.start(stream.RECORDS)
            if self._ear and not stream.RECORDS:
                codecs.start(True)
        except OSError as error:
            self.close(stream)
            raise access.failure(stream.PART, error)

    def is_open(self, stream: "_Stream") -> bool:
        return stream is self._stream

    def is_paused(self, stream: "_Stream") -> bool:
        return stream is self._paused

    def close(self, stream: "_Stream") -> None:
        if self.is_open(stream):
            self._stop(stream)
        elif self.is_paused(stream):
            self._paused = None
        else:
            return
        self._announce(stream, False)

    def _close_current(self) -> None:
        if self._stream:
            self.close(self._stream)

    def _stop(self, stream: "_Stream") -> None:
        self._stop_codec(stream.RECORDS)
        _audio.stop()
        self._stream = None
        if self._ear:
            try:
                self._devices.get("audio").start(True)  # Its clock has changed.
            except OSError:
                pass  # The next sound or recording tries again.

    def _stop_codec(self, is_recording: bool) -> None:
        try:
            self._devices.get("audio").stop(is_recording)
        except (OSError, HardwareError):
            pass  # A codec that does not answer stops with its clock.

    def _announce(self, stream: "_Stream", is_active: bool) -> None:
        if stream.RECORDS:
            self._events.emit(MICROPHONE, {"active": is_active, "owner": stream.owner})


class Ear:
    """The microphones at 16 kHz, for a listener that is always on."""

    def __init__(self, audio: Audio, owner: str) -> None:
        self.owner = owner
        self._audio = audio

    def __enter__(self) -> "Ear":
        self._audio.open_ear(self)
        return self

    def __exit__(self, *error: object) -> None:
        self._audio.close_ear()

    async def read_into(self, buffer: bytearray, ms: int) -> None:
        """Fills `buffer`, which holds so many milliseconds."""
        await asyncio.sleep_ms(0)  # A reader that has fallen behind still lets others run.
        filled = 0
        while (filled := _audio.ear_into(buffer, filled)) < len(buffer):
            await asyncio.sleep_ms(ms)


class _Stream:
    PART: str
    RECORDS: bool

    def __init__(self, audio: Audio, owner: str, rate: int, channels: int) -> None:
        if not MIN_RATE <= rate <= MAX_RATE or channels not in (1, 2):
            raise HardwareError("bad_format", "Sound must be mono or stereo, at 8 to 48 kHz.")
        self.owner = owner
        self.rate = rate
        self.channels = channels
        self.lost_earlier = 0  # Bytes, before the last alert.
        self._audio = audio
        self._taken = 0
        self._idle_polls = 0

    def __exit__(self, *error: object) -> None:
        self._audio.close(self)

    @property
    def level(self) -> int:
        """The latest peak, from 0 to 100."""
        return _audio.level() if self._audio.is_open(self) else 0

    def _require_open(self) -> None:
        if not self._audio.is_open(self):
            raise access.cancelled(self.PART)
        _audio.set_volume(self._audio.volume)

    async def _pause(self) -> None:
        """Gives the bus time. One whose clock has stopped must not hold its user for ever."""
        taken = _audio.bytes_taken()
        self._idle_polls = self._idle_polls + 1 if taken == self._taken else 0
        self._taken = taken
        if self._idle_polls > STALL_MS // _POLL_MS:
            raise HardwareError("unavailable", f"The {self.PART} has stopped.")
        await self._sleep(_POLL_MS)

    async def _sleep(self, ms: int) -> None:
        await asyncio.sleep_ms(ms)
        while self._audio.is_paused(self):
            await asyncio.sleep_ms(_POLL_MS)
        self._require_open()


class Microphone(_Stream):
    PART = "microphone"
    RECORDS = True

    def __enter__(self) -> "Microphone":
        self._audio.open(self)
        return self

    @property
    def lost_bytes(self) -> int:
        """What was dropped because `read_into` fell behind."""
        return self.lost_earlier + _audio.bytes_lost()

    async def read_into(self, buffer: bytearray | memoryview) -> int:
        """Fills `buffer`."""
        await self._sleep(0)  # A reader that has fallen behind still lets others run.
        filled = 0
        while (filled := _audio.read_into(buffer, filled)) < len(buffer):
            await self._pause()
        return filled


class Speaker(_Stream):
    PART = "speaker"
    RECORDS = False

    def __enter__(self) -> "Speaker":
        self._audio.open(self)
        return self

    @property
    def played_ms(self) -> int:
        return _audio.bytes_taken() * 500 // (self.rate * self.channels)

    async def write(self, pcm: bytes | bytearray | memoryview) -> None:
        """Takes any length, and waits only for room."""
        self._require_open()
        written = 0
        while (written := _audio.write_from(pcm, written)) < len(pcm):
            await self._pause()

    async def drain(self) -> None:
        self._require_open()
        while not _audio.is_drained():
            await self._pause()
