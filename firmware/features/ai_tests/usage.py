"""How many tokens the model has been asked for, and how the last task went."""

from typing import TYPE_CHECKING, Any

from agent.hooks import Hook
from system import files, log
from system.errors import explain
from system.stored import SYSTEM

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.hooks import Call
    from agent.providers.reply import Reply
    from agent.turn import Turn
    from system.events import Events

PATH = SYSTEM + "/usage.json"
FORMAT = 1

_COUNTS = ("last_prompt", "last_completion", "prompt", "completion", "requests")


class Usage(Hook):
    """Event `usage` follows each change."""

    def __init__(self, agent: "Agent", events: "Events") -> None:
        stored = files.load_or_set_aside(PATH, FORMAT) or {}
        self.counts = {name: _count(stored.get(name)) for name in _COUNTS}
        self.last_task: dict[str, Any] | None = None
        self._agent = agent
        self._events = events
        self._running: dict[int, Turn | None] = {}  # By conversation.
        self._is_saved = True
        events.subscribe(self._on_event)

    def add(self, reply: "Reply") -> None:
        counts = self.counts
        counts["last_prompt"], counts["last_completion"] = (
            reply.prompt_tokens,
            reply.completion_tokens,
        )
        counts["prompt"] += reply.prompt_tokens
        counts["completion"] += reply.completion_tokens
        counts["requests"] += 1
        self._is_saved = False
        if not self._running:  # A task is written down once, at its end, to spare the flash.
            self._save()
        self._events.emit("usage", {})

    async def after_tool(self, turn: "Turn", call: "Call") -> None:
        if call.error is None:
            turn.state["succeeded"] = turn.state.get("succeeded", 0) + 1

    def reset(self) -> None:
        """Raises OSError."""
        files.remove(PATH)
        self.counts = dict.fromkeys(_COUNTS, 0)
        self._events.emit("usage", {})

    def _on_event(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "turn_started":
            self._running[event["session_id"]] = self._agent.turn_in(event["session_id"])
        elif kind == "turn_finished" and (turn := self._running.pop(event["session_id"], None)):
            self.last_task = {
                "outcome": turn.outcome,
                "steps": turn.steps,
                "succeeded": turn.state.get("succeeded", 0),
                "elapsed_ms": turn.elapsed_ms,
                "tokens": turn.prompt_tokens + turn.completion_tokens,
            }
            self._save()
            self._events.emit("usage", {})

    def _save(self) -> None:
        try:
            if not self._is_saved:
                files.save_record(PATH, FORMAT, self.counts)
            self._is_saved = True
        except OSError as error:  # The next change tries again.
            log.warning("Token usage was not saved. " + explain(error).message)


def _count(value: Any) -> int:
    return value if type(value) is int and value > 0 else 0
