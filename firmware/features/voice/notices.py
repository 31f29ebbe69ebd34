"""Reads out what the screen announces: reminders, errors, approvals, and jobs' replies."""

from typing import TYPE_CHECKING

from firmware.features.schedule.declared import REMINDER
from firmware.features.voice.declared import WAKE_WORD
from firmware.features.voice.replies import approval_words
from system import text
from system.events import ERROR
from tools_registry.approvals import APPROVAL_REQUESTED
from ui.activity import topic_of

if TYPE_CHECKING:
    from agent.events import TurnEvent
    from firmware.delivery import Delivery
    from firmware.features.voice.speaker import Voice
    from system.events import Events
    from ui.shell import Shell

MAX_NOTICE_BYTES = 600


class Notices:
    """While the screen is locked, it says only what kind of thing has come."""

    def __init__(self, voice: Voice, shell: Shell, events: Events, delivery: Delivery) -> None:
        self._voice = voice
        self._shell = shell
        self._delivery = delivery
        self._last_error = ""
        delivery.on_announce = lambda title, words: self._say("A message", f"{title}. {words}")
        self._subscriptions = (
            events.on(REMINDER, lambda e: self._say(e["title"], f"{e['title']}: {e['text']}")),
            events.on(ERROR, lambda event: self._say_error(event["text"])),
            events.on(APPROVAL_REQUESTED, lambda e: self._ask(e, e["approval"]["summary"])),
        )

    def close(self) -> None:
        self._delivery.on_announce = lambda title, words: None
        for unsubscribe in self._subscriptions:
            unsubscribe()

    def _ask(self, event: TurnEvent, summary: str) -> None:
        """Not to someone who has just typed the request, and has its card in front of them."""
        voice = self._voice
        is_away = voice.settings[WAKE_WORD] or voice.was_spoken(event["request_id"])
        if is_away or self._shell.topic != topic_of(event["session_id"]):
            self._say("A request", approval_words(summary))

    def _say_error(self, words: str) -> None:
        if words != self._last_error:  # A channel that keeps failing must not nag.
            self._last_error = words
            self._say("An error", words)

    def _say(self, kind: str, words: str) -> None:
        if self._shell.is_locked:
            words = f"{kind}. Unlock the screen to read it."
        self._voice.announce(text.clip(words, MAX_NOTICE_BYTES, ""))
