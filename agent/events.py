"""The events of a turn. The screen and every channel listen, so none knows of the others."""

from typing import TYPE_CHECKING, TypedDict

from system.events import EventKind

if TYPE_CHECKING:
    from memory.messages import ReceiptFacts

    class TurnEvent(TypedDict, total=False):
        """`Turn.emit` fills these in."""

        session_id: int
        request_id: int

    class TurnText(TurnEvent):
        text: str

    class TurnStarted(TurnText):
        origin: str

    class WholeMessage(TurnText, total=False):
        receipts: list[ReceiptFacts]  # Of a background task, with its report.
        caveat: str

    class TurnFinished(TurnText):
        outcome: str
        overruled: bool
        byline: str
        receipts: list[ReceiptFacts]
        caveat: str

    class Progress(TurnEvent, total=False):
        phase: str
        steps: int
        milestone: str


TURN_STARTED: EventKind[TurnStarted] = EventKind("turn_started")
PROGRESS: EventKind[Progress] = EventKind("progress")
TEXT: EventKind[TurnText] = EventKind("text")  # A piece of the reply.
TEXT_RESET: EventKind[TurnEvent] = EventKind("text_reset")  # The pieces so far are taken back.
MESSAGE: EventKind[WholeMessage] = EventKind("message")  # One that does not end a turn.
TURN_FINISHED: EventKind[TurnFinished] = EventKind("turn_finished")
QUEUE_CHANGED: EventKind[TurnEvent] = EventKind("queue_changed")  # Of the backlog.
