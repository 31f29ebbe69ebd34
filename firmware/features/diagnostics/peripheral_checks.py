"""The doctor's checks of the card, the motion sensor, the camera and the audio path."""

import math
import os
from typing import TYPE_CHECKING, Awaitable

from drivers.devices import Unavailable
from firmware.doctor import Skipped
from system.card import ROOT
from system.errors import HardwareError

if TYPE_CHECKING:
    from drivers.audio.path import Audio
    from drivers.camera.broker import Camera
    from drivers.imu.motion import Motion
    from firmware.doctor import Doctor
    from system.card import Card

_OWNER = "the self-test"
_LISTEN_BYTES = 8000


def add_all(doctor: Doctor, card: Card, imu: Motion, camera: Camera, audio: Audio) -> None:
    doctor.add("SD card", lambda: _judged(_card(card)))
    doctor.add("Motion sensor", lambda: _judged(_imu(imu)))
    doctor.add("Camera", lambda: _judged(_camera(camera)))
    doctor.add("Speaker", lambda: _judged(_speaker(audio)))
    doctor.add("Microphone", lambda: _judged(_microphone(audio)))


async def _judged(check: Awaitable[str]) -> str:
    try:
        return await check
    except HardwareError as error:
        raise (Skipped if error.code in ("no_card", "busy") else Unavailable)(error.message)


async def _card(card: Card) -> str:
    written = os.urandom(2048)
    path = f"{ROOT}/.self-test-{written[:4].hex()}"
    card.create(path, (written,))
    with card:
        with open(path, "rb") as file:
            read = file.read()
        os.remove(path)
    if read != written:
        raise Unavailable("A file read back differently from how it was written.")
    total, free = card.space()
    return f"{free >> 20} of {total >> 20} MiB free; a file was written and read back"


async def _imu(imu: Motion) -> str:
    await imu.started()
    x, y, z = imu.read()[:3]
    found = f"BMI270: x {x}, y {y}, z {z} milli-g"
    if not 700 < math.sqrt(x * x + y * y + z * z) < 1300:
        raise Unavailable(found + ", which is not gravity. Was the device at rest?")
    return found


async def _camera(camera: Camera) -> str:
    from drivers.camera import probe

    found = await probe.examine(camera, _OWNER, capture=True)
    return f"{found['sensor']}: a frame came, with brightness {found['brightness']} of 100"


async def _speaker(audio: Audio) -> str:
    await audio.tone(_OWNER)
    return f"ES8388: a beep was sent at volume {audio.volume}. Did you hear it?"


async def _microphone(audio: Audio) -> str:
    with audio.record(_OWNER) as stream:
        await stream.read_into(bytearray(_LISTEN_BYTES))
        return f"ES7210: sound came, at level {stream.level} of 100"
