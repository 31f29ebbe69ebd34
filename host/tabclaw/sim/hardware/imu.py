"""The BMI270, and the hand that moves it."""

import math
import struct
from collections import deque
from collections.abc import Iterable

from tabclaw.sim.hardware.i2c import Chip, Misuse
from tabclaw.sim.hardware.timeline import Timeline

Vector = tuple[float, float, float]

CHIP_ID, DATA, STATUS, TEMPERATURE = 0x00, 0x0C, 0x21, 0x22
ACC_CONF, ACC_RANGE, GYR_CONF, GYR_RANGE = 0x40, 0x41, 0x42, 0x43
INIT_CTRL, INIT_ADDR, INIT_DATA, PWR_CONF, PWR_CTRL, CMD = 0x59, 0x5B, 0x5E, 0x7C, 0x7D, 0x7E
FIFO_LENGTH, FIFO_DATA, FIFO_DOWNS, FIFO_CONFIG_0, FIFO_CONFIG_1 = 0x24, 0x26, 0x45, 0x48, 0x49
_AT_RESET = {ACC_CONF: 0xA8, ACC_RANGE: 2, GYR_CONF: 0xA9, GYR_RANGE: 0, INIT_CTRL: 0}
_AT_RESET |= {INIT_ADDR: 0, INIT_ADDR + 1: 0, PWR_CONF: 0x03, PWR_CTRL: 0}
_AT_RESET |= {FIFO_DOWNS: 0x88, FIFO_CONFIG_0: 0x02, FIFO_CONFIG_1: 0x10}
_BARE_AT_50_HZ = {ACC_CONF: 0xA8, FIFO_DOWNS: 0x98, FIFO_CONFIG_0: 0, FIFO_CONFIG_1: 0x40}
_FRAME_BYTES, _FIFO_BYTES = 6, 2048
_PROGRAM = bytes(index % 251 for index in range(8192))  # What drivers/imu/sim.c sends.
_RESET_MS, _PROGRAM_START_MS = 2, 20
_UPRIGHT = ((0, 90), (-90, 0), (0, -90), (90, 0))  # The tilt after each quarter turn.
_STEPS_PER_S = 50
_STEP_MS = 1000 / _STEPS_PER_S
_MAX_WAITING_STEPS = 20 * _STEPS_PER_S


class Bmi270(Chip):
    """A movement has 50 steps a second. One that is made before the first start waits for it."""

    def __init__(self, timeline: Timeline) -> None:
        self.tilt_degrees = (0, 0)  # How far the right edge and the top edge are raised.
        self.is_face_down = False
        self.rotation_dps: Vector = (0, 0, 0)
        self.celsius = 31.5
        self._timeline = timeline
        self._movement: deque[Vector] = deque(maxlen=_MAX_WAITING_STEPS)
        self._is_stopped = False
        self.reset()

    def reset(self) -> None:
        self._fifo: deque[bytes] = deque(maxlen=_FIFO_BYTES // _FRAME_BYTES)
        self._step: Vector | None = None
        self._stepped_at_ms = 0.0
        self._registers = dict(_AT_RESET)
        self._memory = bytearray(len(_PROGRAM))
        self._deaf_until_ms = 0.0
        self._runs_from_ms = math.inf

    @property
    def is_measuring(self) -> bool:
        return self._is_running() and self._registers[PWR_CTRL] & 0x0E == 0x0E

    def tilt(self, x_degrees: int, y_degrees: int) -> None:
        self.tilt_degrees, self.is_face_down = (x_degrees, y_degrees), False

    def turn_clockwise(self) -> None:
        """By a quarter, held upright."""
        held = self.tilt_degrees
        self.tilt(*_UPRIGHT[(_UPRIGHT.index(held) + 1) % 4 if held in _UPRIGHT else 1])

    def move(self, accelerations_g: Iterable[Vector]) -> None:
        if not self._is_stopped:
            self._movement.extend(accelerations_g)

    def perform(self, gesture: str) -> None:
        """Does what a hand would, and leaves the device where that ends."""
        if gesture == "shake":
            x, y, z = self._gravity()
            swings = (2.2 * math.sin(2 * math.pi * 4 * n / _STEPS_PER_S) for n in range(38))
            self.move([(x + swing, y, z) for swing in swings] + [(x, y, z)] * 25)
        elif gesture == "face_down":
            self.move(_turning(0, 0, 0.3) + _turning(0, 180, 0.3))
            self.tilt_degrees, self.is_face_down = (0, 0), True
        elif gesture == "lift":
            self.move(_turning(0, 0, 1.7) + _turning(0, 50, 0.3))
            self.tilt(0, 50)
        else:
            raise ValueError(f"There is no gesture named {gesture!r}.")

    def answers(self) -> bool:
        return self._timeline.now_ms() >= self._deaf_until_ms

    def read(self, register: int, count: int) -> bytes:
        if register == CHIP_ID:
            return b"\x24"
        if register == STATUS:
            return bytes([self._is_running()])
        if register not in (DATA, TEMPERATURE, FIFO_LENGTH, FIFO_DATA):
            return bytes([self._registers[_known(register)]])
        if not self.is_measuring:
            raise Misuse("the BMI270 was read before its program ran and its sensors were on")
        if register == TEMPERATURE:
            return struct.pack("<h", round((self.celsius - 23) * 512))
        if register == FIFO_DATA:
            return self._take_frames(count)
        self._advance()
        if register == FIFO_LENGTH:
            return struct.pack("<H", _FRAME_BYTES * len(self._fifo))
        acceleration = self._step or self._gravity()
        full_g, full_dps = 2 << self._registers[ACC_RANGE], 2000 >> self._registers[GYR_RANGE]
        return (_counts(acceleration, full_g) + _counts(self.rotation_dps, full_dps))[:count]

    def write(self, register: int, data: bytes) -> None:
        if (register, data) == (CMD, b"\xb6"):
            if self.is_measuring:
                self._is_stopped = True
                self._movement.clear()
            self.reset()
            self._deaf_until_ms = self._timeline.now_ms() + _RESET_MS
        elif (register, data) == (CMD, b"\xb0"):
            self._fifo.clear()
            self._stepped_at_ms, self._is_stopped = self._timeline.now_ms(), False
        elif register == INIT_DATA:
            self._load(data)
        else:
            for offset, value in enumerate(data):
                self._registers[_known(register + offset)] = value
            if (register, data) == (INIT_CTRL, b"\x01") and self._memory == _PROGRAM:
                self._runs_from_ms = self._timeline.now_ms() + _PROGRAM_START_MS

    def _advance(self) -> None:
        steps = int((self._timeline.now_ms() - self._stepped_at_ms) / _STEP_MS)
        self._stepped_at_ms += steps * _STEP_MS
        for _ in range(min(steps, _MAX_WAITING_STEPS)):
            self._step = self._movement.popleft() if self._movement else None
            full_g = 2 << self._registers[ACC_RANGE]
            self._fifo.append(_counts(self._step or self._gravity(), full_g))

    def _take_frames(self, count: int) -> bytes:
        if not _BARE_AT_50_HZ.items() <= self._registers.items():
            raise Misuse("the BMI270's FIFO was not set to bare accelerations at 50 Hz")
        if count % _FRAME_BYTES or count > _FRAME_BYTES * len(self._fifo):
            raise Misuse("the BMI270's FIFO gives whole frames, and only those that it has")
        return b"".join(self._fifo.popleft() for _ in range(count // _FRAME_BYTES))

    def _load(self, data: bytes) -> None:
        registers = self._registers
        start = 2 * (registers[INIT_ADDR] & 0x0F | registers[INIT_ADDR + 1] << 4)
        if registers[PWR_CONF] & 1 or registers[INIT_CTRL]:
            raise Misuse("the BMI270 takes its program only with power save off and INIT_CTRL 0")
        if len(data) % 2 or start + len(data) > len(self._memory):
            raise Misuse("the BMI270 takes its program in whole words, 8,192 bytes in all")
        self._memory[start : start + len(data)] = data

    def _is_running(self) -> bool:
        return self._timeline.now_ms() >= self._runs_from_ms

    def _gravity(self) -> Vector:
        x, y = (math.sin(math.radians(degrees)) for degrees in self.tilt_degrees)
        excess = max(1, math.hypot(x, y))
        z = math.sqrt(max(0, 1 - x * x - y * y))
        return x / excess, y / excess, -z if self.is_face_down else z


def _turning(start_degrees: int, end_degrees: int, seconds: float) -> list[Vector]:
    """The top edge rises."""
    steps = round(seconds * _STEPS_PER_S)
    angles = (start_degrees + (end_degrees - start_degrees) * n / steps for n in range(steps))
    return [(0, math.sin(math.radians(angle)), math.cos(math.radians(angle))) for angle in angles]


def _counts(vector: Vector, full_scale: int) -> bytes:
    counts = (round(value * 32768 / full_scale) for value in vector)
    return struct.pack("<3h", *(max(-32768, min(32767, count)) for count in counts))


def _known(register: int) -> int:
    if register not in _AT_RESET:
        raise Misuse(f"the BMI270 has no register {register:#x} for that")
    return register
