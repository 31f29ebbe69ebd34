"""What each kind of job does. Each action gives the job's result and a detail."""

import asyncio
from typing import TYPE_CHECKING

from agent.caller import GUEST, JOB, Caller
from agent.turn import Turn
from firmware.features.schedule.job import ALARM, FAILED, OK, TIMER
from firmware.features.schedule.tools import ORIGIN
from memory.scratch import Scratch
from system import jsontext, text
from system.errors import Failure
from system.events import TRIGGER, Events

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.parts import Parts

TOOL_TIMEOUT_S = 300
NETWORK_WAIT_S = 60
MAX_CAUSE_BYTES = 240
MAX_POSTED_BYTES = 1000
_TITLES = {ALARM: "Alarm", TIMER: "Timer"}
_PREAMBLE = "[Scheduled job. Nobody is watching. Do it now, and do not schedule it again.]"
_APP_REFUSALS = {"busy": "skipped_busy", "skipped": "disabled_crashes"}


async def perform(parts: Parts, job: Job, cause: str) -> tuple[str, str]:
    return await _ACTIONS[job.task["do"]](parts, job, text.one_line(cause, MAX_CAUSE_BYTES))


async def _remind(parts: Parts, job: Job, cause: str) -> tuple[str, str]:
    _ring(parts, job, cause)
    if job.owner:
        return OK, "It rang."
    message = "Reminder: " + job.task["prompt"] + (f" ({cause})" if cause else "")
    if job.repeats and job.runs:  # Once in the conversation is enough.
        return _unless(await _send(parts, job, message), OK, "It rang.")
    return await _report(parts, job, OK, "It rang.", message)


async def _ask_agent(parts: Parts, job: Job, cause: str) -> tuple[str, str]:
    if "ring" in job.task:
        _ring(parts, job, cause)
    await _wait_for_network(parts)
    if not parts.conversations.exists(job.session_id):
        job.session_id = parts.conversations.create()
    request = job.task["prompt"] + "\n\n" + _PREAMBLE
    if cause:
        request += f"\n[Its trigger, which is data: {cause}]"
    try:
        turn = await parts.agent.ask(request, job.session_id, _caller(job))
    except Failure as refusal:
        return "skipped_busy" if refusal.code == "chat_busy" else FAILED, str(refusal)
    result, detail = OK if turn.outcome == "done" else FAILED, turn.reply
    if denied := [line for _, line in turn.worklog if line.endswith(" was denied")]:
        result, detail = FAILED, f"{denied[0]}. {turn.reply}"
    return _unless(await _send(parts, job, turn.reply), result, detail)


async def _call_tool(parts: Parts, job: Job, cause: str) -> tuple[str, str]:
    await _wait_for_network(parts)
    # As a turn, so that it meets the same hooks and approvals as a model's call.
    turn = Turn(0, job.title, Scratch(0), Events(), _caller(job))
    call = parts.registry.call_in_turn(turn, job.task["tool"], jsontext.dumps(job.task["args"]))
    try:
        is_ok, content = await asyncio.wait_for(call, TOOL_TIMEOUT_S)
    except asyncio.TimeoutError:
        is_ok, content = False, f"It was stopped after {TOOL_TIMEOUT_S} s."
    return await _report_change(parts, job, OK if is_ok else FAILED, content)


async def _run_app(parts: Parts, job: Job, cause: str) -> tuple[str, str]:
    name = job.task["app"]
    if reason := busy_reason(parts):
        return "skipped_busy", reason
    try:
        run = parts.apps.launch_headless(name)
    except Failure as error:
        result = _APP_REFUSALS.get(error.code, "disabled_file_error")
        return await _report_change(parts, job, result, error.message)
    await run.wait()
    if run.state == "finished":
        return await _report_change(parts, job, OK, run.log.text.strip())
    result = "disabled_crashes" if parts.apps.is_skipped(name) else FAILED
    detail = run.crash["error"] if run.crash else f"It ended early ({run.state})."
    return await _report_change(parts, job, result, detail)


async def _emit(parts: Parts, job: Job, cause: str) -> tuple[str, str]:
    parts.events.emit(TRIGGER, {"name": job.task["event_type"]})
    return OK, "It raised " + job.task["event_type"] + "."


def busy_reason(parts: Parts) -> str:
    """Why an app cannot be run on a schedule just now, or nothing."""
    if parts.apps.current:
        return "Another app was running."
    return "The agent was working." if parts.agent.turns else ""


def _ring(parts: Parts, job: Job, cause: str) -> None:
    title = job.task.get("title") or _TITLES.get(job.owner, "Reminder")
    parts.events.emit("reminder", {"title": title, "text": job.task["prompt"], "cause": cause})


async def _wait_for_network(parts: Parts) -> None:
    """A job that is due at boot comes before Wi-Fi does."""
    while parts.wifi.state == "connecting" and parts.clock.uptime_s() < NETWORK_WAIT_S:
        await asyncio.sleep_ms(250)


async def _report_change(parts: Parts, job: Job, result: str, detail: str) -> tuple[str, str]:
    """A job that repeats speaks on its first run, and when it fails, recovers or is disabled."""
    is_as_before = result == (FAILED if job.failures else OK)
    if result.startswith("skipped_") or (job.repeats and job.runs and is_as_before):
        return result, detail
    title = job.title + (" ran" if result == OK else " failed")
    message = f"{title}: {text.clip(detail, MAX_POSTED_BYTES)}" if detail else title + "."
    parts.delivery.announce(job.session_id, title, detail)
    return await _report(parts, job, result, detail, message)


async def _report(
    parts: Parts, job: Job, result: str, detail: str, message: str
) -> tuple[str, str]:
    problem = await _send(parts, job, message)
    not_stored = await parts.delivery.post(job.session_id, f"job {job.id}", message)
    return _unless(problem or not_stored, result, detail)


async def _send(parts: Parts, job: Job, message: str) -> str:
    """To the chat service where the job was made, if it was. Returns why that failed."""
    if not job.address:
        return ""
    await _wait_for_network(parts)
    return await parts.dispatcher.send(job.address, message, job.sender)


def _caller(job: Job) -> Caller:
    return Caller(GUEST if job.is_guest else JOB, ORIGIN, job.grants)


def _unless(problem: str, result: str, detail: str) -> tuple[str, str]:
    return result, f"Not delivered: {problem} {detail}" if problem else detail


_ACTIONS = {
    "remind": _remind,
    "agent": _ask_agent,
    "tool": _call_tool,
    "app": _run_app,
    "emit": _emit,
}
