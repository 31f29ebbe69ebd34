"""Talking to the device, and hearing it answer."""

from typing import TYPE_CHECKING

from firmware.features.voice import declared as declared

if TYPE_CHECKING:
    from firmware.features.voice.speaker import Voice
    from firmware.parts import Parts
    from tools_registry.commands import Command
    from tools_registry.tool import Group


def attach(parts: Parts) -> Voice:
    from firmware.features.voice.client import Speech
    from firmware.features.voice.speaker import Voice
    from ui import frames

    def group() -> Group:
        from firmware.features.voice import tools

        return tools.group(voice, parts.settings)

    def commands() -> list[Command]:
        from firmware.features.voice.commands import speech_commands

        return speech_commands(parts.settings)

    voice = Voice(Speech(parts.http, parts.settings), parts.audio, parts.events)
    parts.channels.transcriber = voice.speech
    parts.registry.add_group_when_needed("voice", group)
    parts.commands.add_later(commands)
    parts.lan.add_form(__name__ + ".forms")
    parts.shell.add_section(frames.CHAT, __name__ + ".pages.talk")
    parts.shell.add_section(frames.AI_SERVICES, __name__ + ".pages.services_section")
    parts.shell.add_section(frames.SOUND, __name__ + ".pages.sound_section")
    return voice
