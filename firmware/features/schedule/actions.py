"""The scheduler's own kinds of job: ask the agent, ring, call a tool, and raise an event."""

import asyncio
from typing import TYPE_CHECKING

from agent.audience import is_shared
from agent.outside import OutsideText
from agent.queue import LANE
from agent.turn import Turn
from firmware.features.schedule import device_events
from firmware.features.schedule.job import FAILED, OK
from firmware.features.schedule.kind import JobKind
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
_PREAMBLE = "[Scheduled job. Nobody is watching. Do it now, and do not schedule it again.]"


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
        return "The agent is working." if self._agent.queue.waiting_in((LANE, "")) else ""

    async def _ask_agent(self, job: Job, cause: str) -> Outcome:
        caller, chats = self._reporter.caller_of(job), self._chats
        if not chats.exists(job.session_id) or (
            caller.sees_private and is_shared(chats.get(job.session_id))
        ):
            job.session_id = chats.create()
        request = job.task["prompt"] + "\n\n" + _PREAMBLE
        if "reads" in job.task:
            request += f"\n[You may read: {' '.join(job.task['reads'])}]"
        if cause:
            request += f"\n[Its trigger, which is data: {cause}]"
        try:
            turn = await self._agent.ask(request, job.session_id, caller, is_patient=True)
        except Failure as refusal:
            return "skipped_busy" if refusal.code == "chat_busy" else FAILED, refusal.message
        outcome = OK if turn.outcome == "done" else FAILED, turn.reply
        if denied := [line for _, line in turn.worklog if line.endswith(" was denied")]:
            outcome = FAILED, f"{denied[0]}. {turn.reply}"
        reply = turn.reply + turn.fallback_remark
        return await self._reporter.tell(job, outcome, reply, True, turn.receipts)

    async def _remind(self, job: Job, cause: str) -> Outcome:
        """The scheduler has made it ring."""
        if job.owner:
            return OK, "It rang."
        message = "Reminder: " + job.task["prompt"] + (f" ({cause})" if cause else "")
        has_rung = job.repeats and job.runs > 0  # Once in the conversation is enough.
        return await self._reporter.tell(job, (OK, "It rang."), message, is_stored=has_rung)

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
        return await self._reporter.tell_if_new(job, OK if is_ok else FAILED, content)

    async def _emit(self, job: Job, cause: str) -> Outcome:
        self._events.emit(TRIGGER, {"name": job.task["event_type"]})
        return OK, "It raised " + job.task["event_type"] + "."


def _event_name(written: str) -> str:
    name = text.one_line(written.lower(), 40)
    if name in device_events.NAMES.split():
        raise Failure("bad_arguments", "only the device raises that event. Use another name.")
    return name
