"""What is known of one request as it runs. Each change is also an event."""

import asyncio
import time
from typing import TYPE_CHECKING, Any, Callable, Protocol, TypeVar, cast

from agent.events import PROGRESS, TEXT, TEXT_RESET
from agent.outside import OutsideText
from agent.receipts import Receipts
from memory.scratch import Scratch
from system import text
from system.errors import Failure
from system.events import Events

if TYPE_CHECKING:
    from agent.answerer import Answerer
    from agent.caller import Caller
    from agent.events import TurnEvent
    from memory.conversation import Conversation
    from memory.messages import Message
    from system.events import EventKind, Shaped
    from system.net.request import Pieces

    Event = TypeVar("Event", bound=TurnEvent)

    class Photo(Pieces, Protocol):
        """A picture in base64."""

        media_type: str


MAX_WORKLOG_ENTRIES = 24
MAX_WORKLOG_ENTRY_BYTES = 120
APART = -1  # In place of a conversation's id, for a turn that none shows.
THINKING = "Thinking"
WRITING = "Writing"
ERROR_FOR_OTHERS = "I could not finish that. Try again, or tell the owner."
_SILENCES = {THINKING: "Nothing has come yet", WRITING: "The model has gone quiet"}
_BLOCK_CHARS = 256


class TurnFailed(Failure):
    """Ends the turn. Its message is shown to the user."""

    def __init__(self, sentence: str, next_step: str = "", code: str = "turn_failed") -> None:
        super().__init__(code, sentence, next_step)


class Turn:
    """One request, from when it is taken until it has an outcome."""

    def __init__(
        self,
        request_id: int,
        request: str,
        conversation: Conversation,
        events: Events,
        caller: Caller,
    ) -> None:
        self.request_id = request_id
        self.request = request
        self.caller = caller
        self.is_detached = False  # It stands for one call, whose result no model reads.
        self.state: dict[str, Any] = {}  # For hooks and tools, each under its own key.
        self.joint_state: dict[str, Any] = {}  # Likewise, but a subagent it waits for shares it.
        self.receipts = Receipts()
        self.photos: list[Photo] = []  # Which the model sees until the turn ends.
        self.is_blind = False  # The model has refused a picture that the turn can do without.
        self.conversation = conversation
        self.held: list[Message] = []  # A call that has changed nothing yet, so is not saved yet.
        self.outside = OutsideText(conversation, request)
        self.session_id = conversation.id
        self.shown_in = conversation.id  # The conversation that it occupies, or APART.
        self.allowed: object = None  # The Action of the call in hand, as it was approved.
        self.phase = THINKING
        self.steps = 0
        self.worklog: list[tuple[int, str]] = []
        self._is_waiting_for_user = False
        self.on_wait_for_user: Callable[[], object] = lambda: None
        self.is_resumed = False  # It has no message of its own, and goes on with the last.
        self.rounds_left = 0  # Model calls that may follow the one in hand.
        self.is_overruled = False  # A hook's objection follows the model's reply.
        self.offline_wait_s = 0  # For Wi-Fi, at each model call. Someone who watches is told.
        self.is_muted = False  # A hook may have to send the model's words back, so none is shown.
        self.handover = ""  # A tool sets it to end the turn: the reply that asks the user to act.
        self.outcome: str | None = None  # done, error or cancelled
        self.ended = asyncio.Event()
        self.reply = ""
        self.answerer: Answerer | None = None  # The model of the latest step.
        self.prompt_tokens = 0
        self.completion_tokens = 0
        self.events = events
        self._streamed = [""]
        self._started = self._last_progress = time.ticks_ms()
        self._took_ms: int | None = None

    @classmethod
    def detached(cls, caller: Caller, session_id: int = 0) -> "Turn":
        """The turn of a tool call that no conversation holds."""
        turn = cls(0, "", Scratch(session_id), Events(), caller)
        turn.is_detached = True
        return turn

    @property
    def origin(self) -> str:
        return self.caller.origin

    @property
    def is_waiting_for_user(self) -> bool:
        return self._is_waiting_for_user

    @is_waiting_for_user.setter
    def is_waiting_for_user(self, is_waiting: bool) -> None:
        self._is_waiting_for_user = is_waiting
        if is_waiting:
            self.on_wait_for_user()

    @property
    def text(self) -> str:
        """What the model has streamed so far in this step."""
        return "".join(self._streamed)

    @property
    def byline(self) -> str:
        """The line under a finished reply that names its model, or nothing."""
        return self.answerer.byline if self.answerer else ""

    @property
    def reply_for_readers(self) -> str:
        """An error may name the owner's service, or quote it, so others get no reason."""
        is_withheld = self.outcome == "error" and not self.caller.sees_private
        return ERROR_FOR_OTHERS if is_withheld else self.reply

    @property
    def fallback_remark(self) -> str:
        """What to add to the reply where no byline is shown."""
        if not self.answerer or self.outcome != "done":
            return ""
        return self.answerer.remark(self.caller.sees_private)

    @property
    def elapsed_ms(self) -> int:
        if self._took_ms is not None:
            return self._took_ms
        return time.ticks_diff(time.ticks_ms(), self._started)

    @property
    def is_model_silent(self) -> bool:
        return self.phase in _SILENCES.values()

    @property
    def stalled_ms(self) -> int:
        if self.is_waiting_for_user:
            return 0
        return time.ticks_diff(time.ticks_ms(), self._last_progress)

    def emit(self, kind: EventKind[Event], event: Shaped[Event]) -> None:
        payload = cast("Event", event)
        payload["session_id"], payload["request_id"] = self.shown_in, self.request_id
        self.events.emit(kind, payload)

    def save(self, *records: Message) -> None:
        """Adds what is `held`, and then these, to the conversation in one write."""
        pending, self.held = self.held + list(records), []
        if pending:
            self.conversation.append(*pending)

    def note_progress(self) -> None:
        self._last_progress = time.ticks_ms()

    def enter(self, phase: str) -> None:
        self.note_progress()
        self._show(phase)

    def note_silence(self) -> None:
        """Says so, if it is the model that nothing comes from. This is no progress."""
        self._show(_SILENCES.get(self.phase, self.phase))

    def log(self, milestone: str) -> None:
        """Adds a fact to the worklog. Arguments and results never go there."""
        self.worklog.append((self.elapsed_ms, text.one_line(milestone, MAX_WORKLOG_ENTRY_BYTES)))
        if len(self.worklog) > MAX_WORKLOG_ENTRIES:
            self.worklog.pop(0)
        self.emit(
            PROGRESS, {"phase": self.phase, "steps": self.steps, "milestone": self.worklog[-1][1]}
        )

    def add_text(self, piece: str) -> None:
        self.enter(WRITING)
        if self.is_muted:
            return
        # An object for each token would fragment the heap, and a single one be copied each time.
        if len(self._streamed[-1]) < _BLOCK_CHARS:
            self._streamed[-1] += piece
        else:
            self._streamed.append(piece)
        self.emit(TEXT, {"text": piece})

    def take_text(self) -> str:
        blocks, self._streamed = self._streamed, [""]
        return "".join(blocks)

    def retract_text(self) -> None:
        if self.take_text():
            self.emit(TEXT_RESET, {})

    def finish(self, outcome: str, reply: str) -> None:
        self._took_ms = self.elapsed_ms
        self.outcome = outcome
        self.reply = reply
        self.ended.set()

    def _show(self, phase: str) -> None:
        if phase != self.phase:
            self.phase = phase
            self.emit(PROGRESS, {"phase": phase, "steps": self.steps})


class Narrator:
    """Passes on to the turn what a model call is doing."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn

    def text(self, piece: str) -> None:
        self._turn.add_text(piece)

    def progress(self) -> None:
        self._turn.enter(WRITING if self._turn.phase == WRITING else THINKING)

    def waiting(self, seconds_left: int, reason: str) -> None:
        self._turn.enter(f"{reason}, retrying in {seconds_left} s" if seconds_left else THINKING)

    def restart(self) -> None:
        self._turn.retract_text()
