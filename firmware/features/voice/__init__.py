"""Talking to the device, and hearing it answer."""

from typing import TYPE_CHECKING

from firmware.features.voice import commands as speech_messages
from firmware.features.voice import declared as declared
from firmware.features.voice import tools as voice_tools
from firmware.features.voice.client import Speech
from firmware.features.voice.speaker import Voice
from ui import frames

if TYPE_CHECKING:
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    parts.speech = Speech(parts.http, parts.settings)
    parts.channels.transcriber = parts.speech
    parts.voice = Voice(parts.speech, parts.audio, parts.events)
    parts.registry.add_group(voice_tools.group(parts.speech, parts.audio, parts.voice))
    parts.lan.add_form(__name__ + ".forms")
    speech_messages.attach(parts.serial, parts.settings)
    parts.shell.add_section(frames.CHAT, __name__ + ".pages.talk")
    parts.shell.add_section(frames.AI_SERVICES, __name__ + ".pages.services_section")
    parts.shell.add_section(frames.SOUND, __name__ + ".pages.sound_section")
