"""Decides which of the agent's words are said aloud."""

from typing import TYPE_CHECKING

from agent.caller import DEVICE
from firmware.features.voice.declared import SPEAK_REPLIES
from firmware.features.voice.speaker import Utterance

if TYPE_CHECKING:
    from agent.events import TurnEvent, TurnFinished, TurnStarted, TurnText
    from firmware.features.voice.speaker import Voice
    from system.settings import Settings


class SpokenReplies:
    """A listener to turns, which follows at most one and has its words said."""

    def __init__(self, voice: Voice, settings: Settings) -> None:
        self._voice = voice
        self._settings = settings
        self._request_id: int | None = None
        self._message = Utterance()  # Queued with its first words.

    def after_dictation(self, request_id: int) -> None:
        if self._settings[SPEAK_REPLIES] != "never":
            self._follow(request_id)

    def stop(self) -> None:
        """The rest of the turn is silent too."""
        self._request_id = None
        self._voice.stop()

    def on_start(self, event: TurnStarted) -> None:
        if event["origin"] == DEVICE:
            self.stop()
            if self._settings[SPEAK_REPLIES] == "always":
                self._follow(event["request_id"])

    def on_text(self, event: TurnText) -> None:
        if event["request_id"] == self._request_id:
            self._add(event["text"])

    def on_reset(self, event: TurnEvent) -> None:
        if event["request_id"] == self._request_id:
            self._voice.stop()
            self._next_message()

    def on_message(self, event: TurnText) -> None:
        if event["request_id"] == self._request_id:
            self._next_message()

    def on_finish(self, event: TurnFinished) -> None:
        if event["request_id"] != self._request_id:
            return
        if event["outcome"] != "done":
            self.stop()
            return
        if not self._message.size:  # It was held back for a check, or came from a tool.
            self._add(event["text"])
        self._next_message()

    def _follow(self, request_id: int) -> None:
        if self._voice.speech.can_speak:
            self._request_id = request_id
            self._next_message()

    def _add(self, piece: str) -> None:
        if piece and not self._message.size:
            self._voice.enqueue(self._message)
        self._message.add(piece)

    def _next_message(self) -> None:
        self._message.end()
        self._message = Utterance()
