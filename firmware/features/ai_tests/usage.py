"""How many tokens the model has been asked for, and how the last task went."""

from typing import TYPE_CHECKING, TypedDict

from agent.events import TURN_FINISHED, TURN_STARTED
from agent.hooks import Hook
from firmware.features.ai_tests.declared import USAGE, USAGE_FILE
from system import files, log
from system.errors import explain

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.events import TurnFinished, TurnStarted
    from agent.hooks import Call
    from agent.providers.reply import Reply
    from agent.turn import Turn
    from system.events import Events

    class TaskFacts(TypedDict):
        outcome: str
        steps: int
        succeeded: int
        elapsed_ms: int
        tokens: int


_COUNTS = ("last_prompt", "last_completion", "prompt", "completion", "requests")


class Usage(Hook):
    """The counts of tokens, which outlast a restart, and the facts of the last task."""

    def __init__(self, agent: Agent, events: Events) -> None:
        stored = USAGE_FILE.load()
        self.counts = {name: _count(stored.get(name)) for name in _COUNTS}
        self.last_task: TaskFacts | None = None
        self.sent_bytes = 0  # In the requests that were answered since boot.
        self._agent = agent
        self._events = events
        self._running: dict[int, Turn | None] = {}  # By conversation.
        self._is_saved = True
        events.on(TURN_STARTED, self._begin)
        events.on(TURN_FINISHED, self._end)

    def add(self, reply: Reply) -> None:
        counts = self.counts
        counts["last_prompt"] = reply.prompt_tokens
        counts["last_completion"] = reply.completion_tokens
        counts["prompt"] += reply.prompt_tokens
        counts["completion"] += reply.completion_tokens
        counts["requests"] += 1
        self.sent_bytes += reply.request_bytes
        self._is_saved = False
        if not self._running:  # A task is written down once, at its end, to spare the flash.
            self._save()
        self._events.emit(USAGE, {})

    async def after_tool(self, turn: Turn, call: Call) -> None:
        if call.error is None:
            turn.state["succeeded"] = turn.state.get("succeeded", 0) + 1

    def reset(self) -> None:
        """Raises OSError."""
        files.remove(USAGE_FILE.path)
        self.counts = dict.fromkeys(_COUNTS, 0)
        self._events.emit(USAGE, {})

    def _begin(self, event: TurnStarted) -> None:
        self._running[event["session_id"]] = self._agent.turn_in(event["session_id"])

    def _end(self, event: TurnFinished) -> None:
        if turn := self._running.pop(event["session_id"], None):
            self.last_task = {
                "outcome": event["outcome"],
                "steps": turn.steps,
                "succeeded": turn.state.get("succeeded", 0),
                "elapsed_ms": turn.elapsed_ms,
                "tokens": turn.prompt_tokens + turn.completion_tokens,
            }
            self._save()
            self._events.emit(USAGE, {})

    def _save(self) -> None:
        try:
            if not self._is_saved:
                USAGE_FILE.save(self.counts)
            self._is_saved = True
        except OSError as error:  # The next change tries again.
            log.warning("Token usage was not saved. " + explain(error).message)


def _count(value: object) -> int:
    return value if type(value) is int and value > 0 else 0
