"""Decides which of the agent's words are said aloud."""

from typing import TYPE_CHECKING, Callable

from agent.caller import DEVICE
from agent.events import MESSAGE, TEXT, TEXT_RESET, TURN_FINISHED
from firmware.features.voice.declared import SPEAK_REPLIES
from firmware.features.voice.speaker import Utterance
from tools_registry.approvals import APPROVAL_REQUESTED

if TYPE_CHECKING:
    from agent.events import TurnEvent, TurnFinished, TurnStarted, TurnText
    from firmware.features.voice.speaker import Voice
    from system.events import Events


def approval_words(summary: str) -> str:
    return f"I need your approval: {summary.rstrip('.')}. Please answer on the screen."


class SpokenReplies:
    """A listener to turns, which follows at most one and has its words said."""

    def __init__(self, voice: Voice) -> None:
        self._voice = voice
        self._request_id: int | None = None
        self._message = Utterance()  # Queued with its first words.

    def subscribe(self, events: Events) -> Callable[[], object]:
        """Returns the function that ends it."""
        ends = (
            events.on(TEXT, self._on_text),
            events.on(TEXT_RESET, self._on_reset),
            events.on(MESSAGE, self._on_message),
            events.on(TURN_FINISHED, self._on_finish),
            events.on(APPROVAL_REQUESTED, lambda e: self._ask(e, e["approval"]["summary"])),
        )
        return lambda: [end() for end in ends]

    def after_dictation(self, request_id: int) -> None:
        self._voice.mark_spoken(request_id)
        self._follow(request_id)

    def stop(self) -> None:
        """The rest of the turn is silent too."""
        self._request_id = None
        self._voice.stop()

    def on_start(self, event: TurnStarted) -> None:
        if event["origin"] == DEVICE:
            self.stop()
            if self._voice.settings[SPEAK_REPLIES] == "always":
                self._follow(event["request_id"])

    def _on_text(self, event: TurnText) -> None:
        if event["request_id"] == self._request_id:
            self._add(event["text"])

    def _on_reset(self, event: TurnEvent) -> None:
        if event["request_id"] == self._request_id:
            self._voice.stop()
            self._next_message()

    def _on_message(self, event: TurnText) -> None:
        if event["request_id"] == self._request_id:
            self._next_message()

    def _on_finish(self, event: TurnFinished) -> None:
        if event["request_id"] != self._request_id:
            return
        if event["outcome"] != "done":
            self.stop()
            if event["outcome"] == "error":
                self._voice.announce(event["text"])
            return
        if not self._message.size:  # It was held back for a check, or came from a tool.
            self._add(event["text"])
        self._next_message()

    def _ask(self, event: TurnEvent, summary: str) -> None:
        if event["request_id"] == self._request_id:
            self._next_message()
            # If notices are spoken, it is said as one of them.
            if self._voice.was_spoken(event["request_id"]) and not self._voice.speaks_notices:
                self._voice.announce(approval_words(summary))

    def _follow(self, request_id: int) -> None:
        if self._voice.may_speak:
            self._request_id = request_id
            self._next_message()

    def _add(self, piece: str) -> None:
        if piece and not self._message.size:
            self._voice.enqueue(self._message)
        self._message.add(piece)

    def _next_message(self) -> None:
        self._message.end()
        self._message = Utterance()
