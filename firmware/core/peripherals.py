"""The card and the sensors, with the privacy pill and the record of who looked or listened."""

import asyncio
from typing import TYPE_CHECKING

from drivers.events import CAMERA, MICROPHONE, OVERHEARING
from system import files
from system.card import RECORDINGS
from system.errors import HardwareError
from system.events import BOOTED, CARD, SCREEN_SLEEP
from tools_registry.tool import SENSITIVE, Action
from ui import frames, icons
from ui.privacy import PrivacyIndicator

if TYPE_CHECKING:
    from drivers.events import Sensing
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    indicator = PrivacyIndicator(
        {
            CAMERA: parts.camera.cancel,
            MICROPHONE: parts.audio.cancel,
            OVERHEARING: lambda: parts.audio.close_ear(is_refused=True),
        },
        parts.shell.banners.keep_clear,
    )

    def disclose(part: str, event: Sensing) -> None:
        if event["active"]:
            sensor, owner = part, event["owner"]
            if part == OVERHEARING:
                sensor, owner = MICROPHONE, f"the wake word “{owner}”"
            action = Action(SENSITIVE, f"Turn the {sensor} on for {owner}")
            parts.audit.record(sensor, action, "once", "device", session_id=0)
        indicator.set(part, event["active"])

    def power_down() -> None:
        if parts.shell.rest.is_asleep:
            parts.camera.power_down()
            parts.audio.power_down()

    def recover_memos() -> None:
        if parts.card.state == "ready":
            asyncio.create_task(_recover_memos(parts))

    parts.events.after((SCREEN_SLEEP,), power_down)
    parts.events.on(CAMERA, lambda event: disclose(CAMERA, event))
    parts.events.on(MICROPHONE, lambda event: disclose(MICROPHONE, event))
    parts.events.on(OVERHEARING, lambda event: disclose(OVERHEARING, event))
    parts.shell.add_row(frames.DEVICE, icons.VOLUME, "Sound", "firmware.core.pages.sound")
    parts.conversations.store.look_for_card = parts.card.check
    parts.card.check()
    parts.events.after((CARD, BOOTED), recover_memos)
    parts.serve("card", parts.card.watch())
    parts.serve("motion sensor", parts.imu.run())


async def _recover_memos(parts: Parts) -> None:
    """A card with no recordings spares the import."""
    try:
        with parts.card:
            has_recordings = files.exists(RECORDINGS)
    except HardwareError:
        return
    if has_recordings:
        from apps.recorder import rescue

        await rescue.recover(parts, parts.shell)
