"""What one open page has yet to be told: records of a kind, a length and a payload."""

import json
import struct
import zlib

from tabclaw.sim.frame import HEIGHT, ROW_BYTES
from tabclaw.sim.page.control import Control
from tabclaw.sim.simulator import Simulator

STATE = 1  # JSON.
ROWS = 2  # The first row's number and the picture's width, then deflated RGB565 rows.
SOUND = 3  # The rate, then 16-bit mono samples.

_BAND_BYTES = ROW_BYTES * HEIGHT // 40  # Whole rows, however the picture is turned.


class Feed:
    def __init__(self, simulator: Simulator, controls: dict[str, Control]) -> None:
        self._simulator = simulator
        self._controls = controls
        self._counter: int | None = None
        self._pixels = b""
        self._width = 0
        self._state: dict[str, object] = {}
        self._log_count = 0
        self._sound_bytes = simulator.hardware.audio.played_bytes

    def news(self) -> bytes:
        """Empty while nothing changes."""
        return self._new_sound() + self._changed_rows() + self._changed_state()

    def _new_sound(self) -> bytes:
        audio = self._simulator.hardware.audio
        with audio.lock:
            count, self._sound_bytes = audio.played_bytes - self._sound_bytes, audio.played_bytes
            pcm = audio.played[-count:] if count else b""
            return record(SOUND, struct.pack("<I", audio.played_rate) + pcm) if pcm else b""

    def _changed_rows(self) -> bytes:
        frame = self._simulator.frame
        # Read first: a refresh that tears this copy moves the counter, and is sent next time.
        counter = frame.counter
        if counter == self._counter:
            return b""
        width = frame.size[0]
        old, new = self._pixels if width == self._width else b"", frame.pixels()
        self._counter, self._pixels, self._width = counter, new, width
        changed = [
            start
            for start in range(0, len(new), _BAND_BYTES)
            if new[start : start + _BAND_BYTES] != old[start : start + _BAND_BYTES]
        ]
        if not changed:
            return b""
        rows = zlib.compress(new[changed[0] : changed[-1] + _BAND_BYTES], level=1)
        return record(ROWS, struct.pack("<HH", changed[0] // (2 * width), width) + rows)

    def _changed_state(self) -> bytes:
        simulator = self._simulator
        audio = simulator.hardware.audio
        state: dict[str, object] = {
            "on": simulator.is_on,
            "backlight": simulator.frame.backlight,
            "status": simulator.provisioner.status,
            "serial": simulator.serial.path,
            "folder": str(simulator.state.folder),
            "listening_rate": audio.listening_rate,
            "controls": [control.describe() for control in self._controls.values()],
        }
        lines, self._log_count = simulator.log.since(self._log_count)
        if state == self._state and not lines:
            return b""
        self._state = state
        return record(STATE, json.dumps({**state, "log": lines}).encode())


def record(kind: int, payload: bytes) -> bytes:
    return struct.pack("<BI", kind, len(payload)) + payload
