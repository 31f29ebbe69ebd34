"""Turns that a turn starts. Each has a fresh history, and no right that its parent lacks."""

import asyncio
from typing import TYPE_CHECKING, cast

from agent.caller import DEVICE
from agent.events import MESSAGE, PROGRESS, TEXT, TEXT_RESET, TURN_FINISHED
from agent.run import TurnRun
from agent.turn import Turn
from channels.events import REVOKED
from firmware.delivery import BAD, GOOD
from firmware.features.subagents.declared import SUBAGENT_FINISHED
from memory.conversations import SESSIONS_CHANGED
from memory.scratch import Scratch
from system.errors import Failure
from system.events import ERROR, Events
from tools_registry.approvals import APPROVAL_REQUESTED, APPROVAL_RESOLVED

if TYPE_CHECKING:
    from agent.events import Progress, TurnFinished
    from agent.loop import Loop
    from channels.dispatcher import Dispatcher
    from channels.events import Revoked
    from firmware.delivery import Delivery
    from memory.conversations import Conversations
    from memory.messages import Message
    from system.events import EventKind
    from system.shapes import JsonOut

MAX_DEPTH = 2
MAX_RUNNING = 3
MAX_REMEMBERED = 8
MAX_STEPS = 20
MAX_TIME_S = 300
_PREAMBLE = "You are a subagent. Nobody can answer you. Do this task, then reply with the result:\n"
_ENDINGS = {"done": "finished", "cancelled": "stopped"}
_PRIVATE_EVENTS = (TEXT, TEXT_RESET, MESSAGE, PROGRESS, TURN_FINISHED)


class Subagent:
    """One task that a turn has handed on."""

    def __init__(self, id: int, label: str, parent: Turn, is_background: bool) -> None:
        self.id = id
        self.label = label
        self.parent = parent
        self.is_background = is_background
        self.status = "running"  # Then done, error, cancelled or timeout.
        self.result = ""
        self.is_collected = False  # The model or the user has had its result.
        self.ended = asyncio.Event()
        self.run: TurnRun


class Subagents:
    """Those that run or lately ran. A result that no model has read goes to the user."""

    def __init__(
        self,
        loop: Loop,
        conversations: Conversations,
        events: Events,
        delivery: Delivery,
        dispatcher: Dispatcher,
    ) -> None:
        self._loop = loop
        self._conversations = conversations
        self._events = events
        self._delivery = delivery
        self._dispatcher = dispatcher
        self._all: list[Subagent] = []
        self._last_id = 0
        events.on(TURN_FINISHED, self._stop_with_parent)
        events.on(REVOKED, self._stop_with_person)
        events.after((SESSIONS_CHANGED,), self._stop_orphans)

    def of(self, session_id: int) -> list[Subagent]:
        return [child for child in self._all if child.parent.session_id == session_id]

    def running(self) -> list[Subagent]:
        return [child for child in self._all if not child.ended.is_set()]

    def start(
        self, parent: Turn, task: str, label: str, timeout_s: int, is_background: bool
    ) -> Subagent:
        depth = parent.state.get("subagent_depth", 0) + 1
        if depth > MAX_DEPTH:
            raise Failure("too_deep", f"subagents nest {MAX_DEPTH} deep. Do this task yourself.")
        if len(self.running()) >= MAX_RUNNING:
            raise Failure("busy", f"{MAX_RUNNING} subagents are running. Wait for one to end.")
        self._last_id += 1
        child = Subagent(self._last_id, label, parent, is_background)
        turn = _turn_for(child, task, self._conversations.opening(_PREAMBLE + task))
        turn.state["subagent_depth"] = depth
        child.run = TurnRun(turn, self._loop.run(turn, MAX_STEPS), MAX_TIME_S + 1, lambda run: None)
        ended = [other for other in self._all if other.ended.is_set()]
        self._all = ended[-MAX_REMEMBERED:] + self.running() + [child]
        asyncio.create_task(self._see_through(child, timeout_s))
        return child

    async def _see_through(self, child: Subagent, timeout_s: int) -> None:
        run, parent = child.run, child.parent
        try:
            await asyncio.wait_for(run.turn.ended.wait(), timeout_s)
            child.status, child.result = str(run.turn.outcome), run.turn.reply_for_readers
        except asyncio.TimeoutError:
            run.cancel()
            await run.turn.ended.wait()
            child.status, child.result = "timeout", f"It was stopped after {timeout_s} s."
        for other in self.running():
            if other.parent is run.turn:
                other.run.cancel()
        parent.prompt_tokens += run.turn.prompt_tokens
        parent.completion_tokens += run.turn.completion_tokens
        child.ended.set()
        self._events.emit(
            SUBAGENT_FINISHED, {"session_id": parent.session_id, "status": child.status}
        )
        if child.is_background and "subagent_depth" not in parent.state:
            await parent.ended.wait()
            is_news = child.status != "cancelled" or run.turn.receipts.listed()
            if is_news and not child.is_collected:
                await self._report(child)

    async def _report(self, child: Subagent) -> None:
        session_id, caller = child.parent.session_id, child.parent.caller
        title = "Background task " + _ENDINGS.get(child.status, "failed")
        receipts, tone = child.run.turn.receipts, GOOD if child.status == "done" else BAD
        child.is_collected = True  # So that no later turn takes its receipts for its own.
        message = f"{title}: {child.label}\n\n{child.result}"
        if problem := await self._delivery.post(
            session_id, "a subagent", message, caller, receipts
        ):
            self._events.emit(ERROR, {"text": f"{title}, but its result was not saved. {problem}"})
        else:
            self._delivery.announce(session_id, title, child.result, tone)
        if address := self._dispatcher.address_of(session_id, caller):
            await self._dispatcher.send(address, message, receipts=receipts)

    def _stop_orphans(self) -> None:
        for child in self.running():
            if not self._conversations.exists(child.parent.session_id):
                child.run.cancel()

    def _stop_with_person(self, person: Revoked) -> None:
        for child in self.running():
            if child.parent.caller.person_id == person["id"]:
                child.run.cancel()

    def _stop_with_parent(self, event: TurnFinished) -> None:
        """Stop ends all of a conversation's work; a failure ends only the turn's own."""
        for child in self.running() if event["outcome"] != "done" else ():
            is_stopped = event["outcome"] == "cancelled"
            is_beside = is_stopped and child.parent.shown_in == event["session_id"]
            if is_beside or child.parent.request_id == event["request_id"]:
                child.run.cancel()


def _turn_for(child: Subagent, task: str, opening: Message) -> Turn:
    """It bears its parent's ids, so that its approvals are asked where the parent's are."""
    parent, events = child.parent, Events()

    def pass_up(kind: str, payload: JsonOut) -> None:
        parent.note_progress()
        if kind in (APPROVAL_REQUESTED, APPROVAL_RESOLVED) and not child.is_background:
            parent.is_waiting_for_user = kind == APPROVAL_REQUESTED
        if kind not in _PRIVATE_EVENTS:
            parent.events.emit(cast("EventKind[JsonOut]", kind), payload)

    def log_milestone(progress: Progress) -> None:
        if "milestone" in progress and not parent.outcome:
            parent.log("Subagent: " + progress["milestone"])

    events.relay(pass_up)
    events.on(PROGRESS, log_milestone)
    conversation = Scratch(parent.session_id, parent.conversation)
    conversation.append(opening)
    origin = "subagent" if parent.origin == DEVICE else parent.origin
    turn = Turn(parent.request_id, task, conversation, events, parent.caller.through(origin))
    turn.outside, turn.shown_in = parent.outside, parent.shown_in
    if not child.is_background or "subagent_depth" in parent.state:  # It makes no report.
        turn.receipts, turn.joint_state = parent.receipts, parent.joint_state
    return turn
