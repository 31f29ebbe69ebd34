"""Talking to the device, and hearing it answer."""

from typing import TYPE_CHECKING

from firmware.features.voice import declared as declared

if TYPE_CHECKING:
    from firmware.features.voice.hands_free import HandsFree
    from firmware.features.voice.notices import Notices
    from firmware.features.voice.speaker import Voice
    from firmware.parts import Parts
    from tools_registry.commands import Command
    from tools_registry.tool import Group


def attach(parts: Parts) -> Voice:
    from firmware.features.voice.client import Speech
    from firmware.features.voice.speaker import Voice
    from system.events import BOOTED, SETTINGS_CHANGED
    from ui import frames

    def group() -> Group:
        from firmware.features.voice import tools

        return tools.group(voice, parts.settings)

    def commands() -> list[Command]:
        from firmware.features.voice.commands import speech_commands

        return speech_commands(parts.settings)

    def new_hands_free() -> HandsFree:
        from firmware.features.schedule.ringer import Ringer
        from firmware.features.voice.hands_free import HandsFree

        ringer = parts.feature(Ringer)
        return HandsFree(voice, parts.agent, parts.conversations, ringer, parts.shell)

    def new_notices() -> Notices:
        from firmware.features.schedule.ringer import Ringer
        from firmware.features.voice.notices import Notices

        parts.feature(Ringer).is_being_read = lambda: voice.is_speaking
        return Notices(voice, parts.shell, events, parts.delivery)

    def start_once_set_up() -> None:
        if speech.can_transcribe or speech.can_speak:
            from firmware.features.voice.switchboard import Switchboard

            stop_waiting()
            switchboard = Switchboard(voice, parts.shell, new_hands_free, new_notices)
            events.after((SETTINGS_CHANGED,), switchboard.follow_settings)
            switchboard.follow_settings()

    events, speech = parts.events, Speech(parts.http, parts.settings)
    voice = Voice(speech, parts.audio, parts.settings, events, parts.hooks)
    stop_waiting = events.after((BOOTED, SETTINGS_CHANGED), start_once_set_up)
    parts.channels.facilities.transcriber = voice.speech
    parts.registry.add_group_when_needed("voice", group)
    parts.commands.add_later(commands)
    parts.lan.add_form(__name__ + ".forms")
    parts.shell.add_section(frames.CHAT, __name__ + ".pages.talk")
    parts.shell.add_section(frames.AI_SERVICES, __name__ + ".pages.services_section")
    parts.shell.add_section(frames.SOUND, __name__ + ".pages.sound_section")
    return voice
