"""Three small requests that show how fast the model is, and whether it can call a tool."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable, TypedDict

from agent.providers.errors import ModelError
from firmware.features.ai_tests.declared import PROBE
from system import jsontext, text

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.messages import ToolSpec
    from agent.providers.model import Model
    from memory.messages import ToolCall
    from system.events import Events

    class ProbeResult(TypedDict, total=False):
        probe: str
        ok: bool
        ms: int
        first_ms: int  # With `text`, if it passed.
        text: str
        err: str  # With `detail`, if it failed.
        detail: str


SPEED, TOOLS, CORRECTNESS = NAMES = ("speed", "tools", "correctness")
TOOL_NAMES = ("get_status", "app_list")  # Neither changes anything, and neither is run.
AGENT_WAIT_MS = 3000
MAX_TEXT_BYTES = 400

_GREETING = "Reply with the single word: pong"
_CALL = "Call the get_status tool now. Do not answer in words."
_POLL_MS = 50


class Probes:
    """The probes and their latest results. There is one run at a time, whoever asks."""

    def __init__(
        self, model: Model, agent: Agent, events: Events, specs: Callable[[], list[ToolSpec]]
    ) -> None:
        self.results: dict[str, ProbeResult] = {}
        self.pending: list[str] = []  # The first is running.
        self._model = model
        self._agent = agent
        self._events = events
        self._specs = specs

    async def run(self, names: tuple[str, ...]) -> list[ProbeResult]:
        """Goes on past a failure."""
        if self.pending:
            return [_failure(name, "busy", "Another test is running.") for name in names]
        self.pending = list(names)
        try:
            for name in names:
                self._events.emit(PROBE, {})
                self.results[name] = await self._probe(name)
                self.pending.pop(0)
        finally:
            self.pending = []
            self._events.emit(PROBE, {})
        return [self.results[name] for name in names]

    async def _probe(self, name: str) -> ProbeResult:
        if not await self._has_the_model_to_itself():
            return _failure(name, "busy", "The agent is using the model.")
        tools = [spec for spec in self._specs() if spec["name"] in TOOL_NAMES]
        try:
            prompt = self._model.prompt("", [] if name == SPEED else tools)
        except ModelError as error:
            return _failure(name, error.code, error.message)
        prompt.append({"role": "user", "content": _CALL if name == CORRECTNESS else _GREETING})
        watch = _Stopwatch()
        try:
            reply = await prompt.complete(watch, may_retry=False)
        except ModelError as error:
            has_left = error.code not in ("network", "certificate", "clock") or watch.first_ms
            return _failure(name, error.code, error.message, watch.elapsed_ms() if has_left else 0)
        elapsed_ms, message = watch.elapsed_ms(), reply.message
        if name == CORRECTNESS and (fault := _fault_in(message.get("tool_calls") or [])):
            return _failure(name, "bad_call", fault, elapsed_ms)
        return {
            "probe": name,
            "ok": True,
            "ms": elapsed_ms,
            "first_ms": watch.first_ms or elapsed_ms,
            "text": text.clip(message["content"], MAX_TEXT_BYTES),
        }

    async def _has_the_model_to_itself(self) -> bool:
        """A server that is answering the agent would make the probe wait, and the figure false."""
        for _ in range(AGENT_WAIT_MS // _POLL_MS):
            if not self._agent.turns:
                return True
            await asyncio.sleep_ms(_POLL_MS)
        return False


class _Stopwatch:
    """Listens to a reply for its first sign of life."""

    def __init__(self) -> None:
        self.first_ms = 0
        self._started = time.ticks_ms()

    def elapsed_ms(self) -> int:
        return max(1, time.ticks_diff(time.ticks_ms(), self._started))

    def progress(self) -> None:
        self.first_ms = self.first_ms or self.elapsed_ms()

    def text(self, piece: str) -> None:
        self.progress()

    def waiting(self, seconds_left: int, reason: str) -> None:
        """A probe is never retried."""

    def restart(self) -> None:
        """A probe is never retried."""


def _fault_in(calls: list[ToolCall]) -> str:
    if not calls:
        return "The model answered without calling the tool."
    for call in calls:
        if call["name"] != "get_status":
            return f"The model called {text.one_line(call['name'], 64)}, not get_status."
        try:
            arguments = jsontext.loads(call["arguments"])
        except ValueError:
            return "The call's arguments are not JSON."
        if arguments != {}:
            return "The call has arguments that the tool does not take."
    return ""


def _failure(name: str, code: str, detail: str, elapsed_ms: int = 0) -> ProbeResult:
    return {"probe": name, "ok": False, "ms": elapsed_ms, "err": code, "detail": detail}
