"""The scheduler's own kinds of job: ask the agent, ring, call a tool, and raise an event."""

import asyncio
from typing import TYPE_CHECKING

from agent.outside import OutsideText
from agent.queue import LANE
from agent.turn import Turn
from firmware.features.schedule import device_events
from firmware.features.schedule.job import FAILED, OK
from firmware.features.schedule.kind import JobKind
from firmware.features.schedule.reporter import Report
from memory.scratch import Scratch
from system import jsontext, text
from system.errors import Failure
from system.events import TRIGGER, Events

if TYPE_CHECKING:
    from agent.agent import Agent
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.kind import Outcome
    from firmware.features.schedule.reporter import Reporter
    from memory.conversations import Conversations
    from tools_registry.registry import Registry

TOOL_TIMEOUT_S = 300


class Actions:
    def __init__(
        self,
        agent: Agent,
        chats: Conversations,
        registry: Registry,
        reporter: Reporter,
        events: Events,
    ) -> None:
        self._agent = agent
        self._chats = chats
        self._registry = registry
        self._reporter = reporter
        self._events = events

    def kinds(self) -> list[JobKind]:
        return [
            JobKind("agent", "prompt", "Ask the agent:", self._ask_agent, obstacle=self._bars_turn),
            JobKind("remind", "prompt", "Ring:", self._remind),
            JobKind("tool", "tool", "Call", self._call_tool),
            JobKind("emit", "event_type", "Raise the event", self._emit, _event_name),
        ]

    def _bars_turn(self, job: Job) -> str:
        if self._reporter.is_between_networks:
            return "There is no Wi-Fi."
        return "The agent is working." if self._agent.queue.is_serving((LANE, "")) else ""

    async def _ask_agent(self, job: Job, cause: str) -> Outcome:
        from firmware.features.schedule.asking import ask

        return await ask(job, cause, self._agent, self._registry, self._reporter)

    async def _remind(self, job: Job, cause: str) -> Outcome:
        """The scheduler has made it ring."""
        if not job.owner:
            report = Report("Reminder: " + job.task["prompt"] + (f" ({cause})" if cause else ""))
            report.is_for_conversation = not (job.repeats and job.runs)  # Once there is enough.
            self._reporter.tell(job, report)
        return OK, "It rang."

    async def _call_tool(self, job: Job, cause: str) -> Outcome:
        await self._reporter.wait_for_network(job)
        # As a turn, so that it meets the same hooks and approvals as a model's call.
        turn = Turn(0, job.title, Scratch(0), Events(), self._reporter.caller_of(job))
        arguments = jsontext.dumps(job.task["args"])
        if self._chats.exists(job.session_id):  # The model will read the result there.
            turn.outside = OutsideText(self._chats.get(job.session_id), arguments)
        call = self._registry.call_in_turn(turn, job.task["tool"], arguments)
        try:
            is_ok, content = await asyncio.wait_for(call, TOOL_TIMEOUT_S)
        except asyncio.TimeoutError:
            is_ok, content = False, f"It was stopped after {TOOL_TIMEOUT_S} s."
        is_too_soon = content.startswith("rate_limited:")
        return OK if is_ok else "skipped_busy" if is_too_soon else FAILED, content

    async def _emit(self, job: Job, cause: str) -> Outcome:
        self._events.emit(TRIGGER, {"name": job.task["event_type"]})
        return OK, "It raised " + job.task["event_type"] + "."


def _event_name(written: str) -> str:
    name = text.one_line(written.lower(), 40)
    if name in device_events.NAMES.split():
        raise Failure("bad_arguments", "only the device raises that event. Use another name.")
    return name
