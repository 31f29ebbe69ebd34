"""Decides which of the agent's words are said aloud."""

from typing import TYPE_CHECKING, Any

from agent.caller import DEVICE
from firmware.features.voice.speaker import Utterance

if TYPE_CHECKING:
    from firmware.features.voice.speaker import Voice


class SpokenReplies:
    """It is given the events of the conversation that is on the screen."""

    def __init__(self, parts: Any) -> None:
        self._voice: Voice = parts.voice
        self._parts = parts
        self._request_id: int | None = None
        self._message = Utterance()  # Queued with its first words.

    def after_dictation(self, request_id: int) -> None:
        if self._parts.settings.get("speak_replies") != "never":
            self._follow(request_id)

    def stop(self) -> None:
        """The rest of the turn is silent too."""
        self._request_id = None
        self._voice.stop()

    def on_event(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "turn_started" and event["origin"] == DEVICE:
            self.stop()
            if self._parts.settings.get("speak_replies") == "always":
                self._follow(event["request_id"])
        elif self._request_id is None or event.get("request_id") != self._request_id:
            return
        elif kind == "text":
            self._add(event["text"])
        elif kind == "text_reset":  # The model has taken it back.
            self._voice.stop()
            self._next_message()
        elif kind == "message":
            self._next_message()
        elif kind == "turn_finished" and event["outcome"] == "done":
            if not self._message.size:  # It was held back for a check, or came from a tool.
                self._add(event["text"])
            self._next_message()
        elif kind == "turn_finished":
            self.stop()

    def _follow(self, request_id: int) -> None:
        if self._parts.speech.can_speak:
            self._request_id = request_id
            self._next_message()

    def _add(self, piece: str) -> None:
        if piece and not self._message.size:
            self._voice.enqueue(self._message)
        self._message.add(piece)

    def _next_message(self) -> None:
        self._message.end()
        self._message = Utterance()
