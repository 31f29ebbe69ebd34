"""Turns that a turn starts. Each has a fresh history, and no right that its parent lacks."""

import asyncio
from typing import TYPE_CHECKING, Any, Awaitable, Callable

from agent.caller import DEVICE
from agent.run import Run
from agent.turn import Turn
from memory.scratch import Scratch
from system.errors import Failure
from system.events import Events

if TYPE_CHECKING:
    from agent.loop import Loop

MAX_DEPTH = 2
MAX_RUNNING = 3
MAX_REMEMBERED = 8
MAX_STEPS = 20
MAX_TIME_S = 300
_PREAMBLE = "You are a subagent. Nobody can answer you. Do this task, then reply with the result:\n"
_PRIVATE_EVENTS = ("text", "text_reset", "message", "progress")


class Subagent:
    def __init__(self, id: int, label: str, parent: Turn, is_background: bool) -> None:
        self.id = id
        self.label = label
        self.parent = parent
        self.is_background = is_background
        self.status = "running"  # Then done, error, cancelled or timeout.
        self.result = ""
        self.is_collected = False  # The model has read its result.
        self.ended = asyncio.Event()
        self.run: Run


class Subagents:
    """`report` gets a background subagent whose result no model has read, once its parent ends."""

    def __init__(
        self, loop: Loop, events: Events, report: Callable[[Subagent], Awaitable[None]]
    ) -> None:
        self._loop = loop
        self._events = events
        self._report = report
        self._all: list[Subagent] = []
        self._last_id = 0
        events.subscribe(self._on_event)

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
        turn = _turn_for(child, task)
        turn.state["subagent_depth"] = depth
        child.run = Run(turn, self._loop.run(turn, MAX_STEPS), MAX_TIME_S + 1, lambda run: None)
        ended = [other for other in self._all if other.ended.is_set()]
        self._all = ended[-MAX_REMEMBERED:] + self.running() + [child]
        asyncio.create_task(self._see_through(child, timeout_s))
        return child

    async def _see_through(self, child: Subagent, timeout_s: int) -> None:
        run, parent = child.run, child.parent
        try:
            await asyncio.wait_for(run.ended.wait(), timeout_s)
            child.status, child.result = str(run.turn.outcome), run.turn.reply
        except asyncio.TimeoutError:
            run.cancel()
            await run.ended.wait()
            child.status, child.result = "timeout", f"It was stopped after {timeout_s} s."
        for other in self.running():
            if other.parent is run.turn:
                other.run.cancel()
        parent.prompt_tokens += run.turn.prompt_tokens
        parent.completion_tokens += run.turn.completion_tokens
        if "job_stored" in run.turn.state:  # So that the parent may say so.
            parent.state["job_stored"] = run.turn.state["job_stored"]
        child.ended.set()
        self._events.emit(
            "subagent_finished", {"session_id": parent.session_id, "status": child.status}
        )
        if child.is_background and "subagent_depth" not in parent.state:
            while not parent.outcome:
                await asyncio.sleep_ms(100)
            if not child.is_collected and child.status != "cancelled":
                await self._report(child)

    def _on_event(self, event: dict[str, Any]) -> None:
        """Stop ends all of a conversation's work; a failure ends only the turn's own."""
        outcome = event["kind"] == "turn_finished" and event["outcome"]
        if outcome == "cancelled":
            for child in self.of(event["session_id"]):
                child.run.cancel()
        elif outcome == "error":
            for child in self.running():
                if child.parent.request_id == event["request_id"]:
                    child.run.cancel()


def _turn_for(child: Subagent, task: str) -> Turn:
    """It bears its parent's ids, so that its approvals are asked where the parent's are."""
    parent, events = child.parent, Events()

    def pass_up(event: dict[str, Any]) -> None:
        details = dict(event)
        kind = details.pop("kind")
        del details["session_id"], details["request_id"]
        parent.note_progress()
        if kind.startswith("approval_") and not child.is_background:
            parent.is_waiting_for_user = kind == "approval_requested"
        if kind == "progress" and "milestone" in event and not parent.outcome:
            parent.log("Subagent: " + event["milestone"])
        elif kind not in _PRIVATE_EVENTS and kind != "turn_finished":
            parent.emit(kind, details)

    events.subscribe(pass_up)
    conversation = Scratch(parent.session_id, parent.conversation)
    conversation.append({"role": "user", "content": _PREAMBLE + task})
    origin = "subagent" if parent.origin == DEVICE else parent.origin
    return Turn(parent.request_id, task, conversation, events, parent.caller.through(origin))
