"""The ES8388 and the ES7210, the I2S bus that joins them to the P4, and the room around them."""

import struct
import time
from array import array

from tabclaw.sim.hardware.expanders import Switches
from tabclaw.sim.hardware.i2c import Chip, I2cBus, Misuse
from tabclaw.sim.hardware.part import Part, wire_call

MAX_KEPT_BYTES = 32 * 1024 * 1024
_SAMPLE_BYTES = 2
_MAX_LIVE_DELAY_S = 2
_EAR_RATE = 16000
_ECHO = 0.25  # How much of the speaker's sound reaches the microphones. Assumed.


class Codec(Chip):
    """`needs` gives, for each register that sound depends on, a mask and the bits under it."""

    name: str
    last_register: int
    reset_bit: int  # In register 0.
    needs: dict[str, tuple[int, int, int]]

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._registers: dict[int, int] = {}

    def read(self, register: int, count: int) -> bytes:
        return bytes([self._registers.get(register, 0)])

    def write(self, register: int, data: bytes) -> None:
        if register > self.last_register or len(data) != 1:
            raise Misuse(f"the {self.name} cannot take {data.hex()} at {register:#x}")
        if register == 0 and data[0] & self.reset_bit:
            self.reset()
        self._registers[register] = data[0]

    @property
    def lacks(self) -> list[str]:
        return [
            need
            for need, (register, mask, bits) in self.needs.items()
            if register not in self._registers or self._registers[register] & mask != bits
        ]

    def require_ready(self) -> None:
        if self.lacks:
            raise Misuse(f"the {self.name} was used without: {', '.join(self.lacks)}")


class Es8388(Codec):
    name, last_register, reset_bit = "ES8388", 0x34, 0x80
    needs = {
        "an end to reset": (0x00, 0x80, 0x00),
        "power to the DACs and outputs": (0x04, 0xFC, 0x3C),
        "slave mode": (0x08, 0x80, 0x00),
        "16-bit I2S": (0x17, 0x3E, 0x18),
        "MCLK at 256 x the rate": (0x18, 0x3F, 0x02),
        "unmuting": (0x19, 0x04, 0x00),
        "the left mixer": (0x27, 0x80, 0x80),
        "the right mixer": (0x2A, 0x80, 0x80),
    }


class Es7210(Codec):
    name, last_register, reset_bit = "ES7210", 0x4C, 0x80
    needs = {
        "an end to reset": (0x00, 0xFF, 0x41),
        "clocks to inputs 1 and 2": (0x01, 0x0B, 0x00),
        "MCLK at 256 x the rate": (0x02, 0xFF, 0xC1),
        "slave mode": (0x08, 0x01, 0x00),
        "16-bit I2S": (0x11, 0xE3, 0x60),
        "the left microphone": (0x43, 0x10, 0x10),
        "the right microphone": (0x44, 0x10, 0x10),
        "power to the microphones": (0x4B, 0xFF, 0x00),
    }


class Audio(Part):
    """Sound here is 16-bit mono PCM, at `rate`. It passes at `speed` times real time.

    While the device plays and listens at once, what is said to it is at 16 kHz, and its
    microphones hear its speaker too.
    """

    def __init__(self, bus: I2cBus, switches: Switches) -> None:
        super().__init__()
        self.output = bus.attach(0x10, Es8388())
        self.input = bus.attach(0x40, Es7210())
        self.played = bytearray()  # Without the silences in which the firmware sent nothing.
        self.played_bytes = 0  # In all, since `played` keeps only the latest.
        self.played_rate = self.rate = 0
        self.speed = 1.0
        self._switches = switches
        self._unheard = bytearray()
        self._is_live = False
        self.reset()

    def reset(self) -> None:
        self.activity = "idle"  # Or "playing" or "recording".
        self.is_listening = False  # Also while it plays.
        self._served_until = {"due": 0.0, "receive": 0.0}
        self._echo = array("h")
        if self._is_live:
            self._unheard.clear()
        self._is_live = False

    @property
    def listening_rate(self) -> int:
        """That of what `say` and `hear` take, or 0 if the microphones are off."""
        if not self.is_listening:
            return 0
        return _EAR_RATE if self.activity == "playing" else self.rate

    @property
    def unheard_bytes(self) -> int:
        return len(self._unheard)

    def say(self, pcm: bytes) -> None:
        """The microphones hear this next, and silence after it."""
        with self.lock:
            self._unheard += pcm

    def hear(self, pcm: bytes) -> None:
        """As `say`, for a real microphone: what the device is not listening to is gone."""
        with self.lock:
            if self.is_listening:
                self._is_live = True
                self._unheard += pcm[: len(pcm) - len(pcm) % _SAMPLE_BYTES]
                del self._unheard[: -_MAX_LIVE_DELAY_S * self.rate * _SAMPLE_BYTES]

    @wire_call
    def start(self, request: bytes) -> None:
        if self.activity != "idle":
            raise Misuse("I2S was started twice")
        self.rate, is_playing, is_recording = struct.unpack("=III", request)
        self.activity = "playing" if is_playing else "recording"
        self.is_listening = bool(is_recording)
        self._served_until = dict.fromkeys(self._served_until, time.monotonic())

    @wire_call
    def stop(self, request: bytes) -> None:
        self.reset()
        if self._switches.is_on("speaker"):
            raise Misuse("I2S stopped with the amplifier on, which pops")

    @wire_call
    def due(self, request: bytes) -> bytes:
        return struct.pack("=I", self._frames_due(request, "due"))

    @wire_call
    def send(self, frames: bytes) -> None:
        self.output.require_ready()
        if not self._switches.is_on("speaker") and not self._switches.is_on("headphones"):
            raise Misuse("sound was sent with the amplifier off")
        self.played += array("h", frames)[::2].tobytes()
        if self.is_listening:
            self._echo += array("h", frames)[::2]
        self.played_bytes += len(frames) // 2
        self.played_rate = self.rate
        del self.played[:-MAX_KEPT_BYTES]

    @wire_call
    def receive(self, request: bytes) -> bytes:
        self.input.require_ready()
        count = self._frames_due(request, "receive")
        samples = self._over_the_speaker(count) if self.activity == "playing" else self._take(count)
        frames = samples * 2
        frames[::2] = frames[1::2] = samples
        return frames.tobytes()

    def _take(self, count: int) -> "array[int]":
        size = count * _SAMPLE_BYTES
        samples = array("h", self._unheard[:size].ljust(size, b"\0"))
        del self._unheard[:size]
        return samples

    def _over_the_speaker(self, count: int) -> "array[int]":
        said = self._take(max(1, round(count * _EAR_RATE / self.rate)) if count else 0)
        echo = self._echo[:count].tolist()
        del self._echo[:count]
        echo += [0] * (count - len(echo))
        mixed = (said[n * len(said) // count] + round(_ECHO * echo[n]) for n in range(count))
        return array("h", (max(-32768, min(32767, sample)) for sample in mixed))

    def _frames_due(self, request: bytes, direction: str) -> int:
        frames_per_s = self.rate * self.speed
        (room,) = struct.unpack("=I", request)
        elapsed_s = time.monotonic() - self._served_until[direction]
        count: int = min(room, int(elapsed_s * frames_per_s))
        if count:
            self._served_until[direction] += count / frames_per_s
        return count
