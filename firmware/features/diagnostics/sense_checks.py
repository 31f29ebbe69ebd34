"""What `tabclaw doctor` tries on the card, the motion sensor, the camera and the audio path."""

import math
import os
from typing import TYPE_CHECKING, Awaitable, Callable

from drivers.camera import probe
from drivers.devices import Unavailable
from firmware.doctor import Skipped
from system.card import ROOT
from system.errors import HardwareError

if TYPE_CHECKING:
    from firmware.parts import Parts

_OWNER = "the self-test"
_LISTEN_BYTES = 8000


async def run(check: Callable[[Parts], Awaitable[str]], parts: Parts) -> str:
    try:
        return await check(parts)
    except HardwareError as error:
        raise (Skipped if error.code in ("no_card", "busy") else Unavailable)(error.message)


async def card(parts: Parts) -> str:
    written = os.urandom(2048)
    path = f"{ROOT}/.self-test-{written[:4].hex()}"
    parts.card.create(path, (written,))
    with parts.card:
        with open(path, "rb") as file:
            read = file.read()
        os.remove(path)
    if read != written:
        raise Unavailable("A file read back differently from how it was written.")
    total, free = parts.card.space()
    return f"{free >> 20} of {total >> 20} MiB free; a file was written and read back"


async def imu(parts: Parts) -> str:
    await parts.imu.started()
    x, y, z = parts.imu.read()[:3]
    found = f"BMI270: x {x}, y {y}, z {z} milli-g"
    if not 700 < math.sqrt(x * x + y * y + z * z) < 1300:
        raise Unavailable(found + ", which is not gravity. Was the device at rest?")
    return found


async def camera(parts: Parts) -> str:
    found = await probe.examine(parts.camera, _OWNER, capture=True)
    return f"{found['sensor']}: a frame came, with brightness {found['brightness']} of 100"


async def speaker(parts: Parts) -> str:
    await parts.audio.tone(_OWNER)
    return f"ES8388: a beep was sent at volume {parts.audio.volume}. Did you hear it?"


async def microphone(parts: Parts) -> str:
    with parts.audio.record(_OWNER) as stream:
        await stream.read_into(bytearray(_LISTEN_BYTES))
        return f"ES7210: sound came, at level {stream.level} of 100"
