"""Changes when a job runs, and its words."""

from typing import TYPE_CHECKING, Any, Callable

from firmware.features.schedule import wording
from firmware.features.schedule.job import ALARM, TIMER
from firmware.features.schedule.pages import alarms
from firmware.features.schedule.pages.saving import attempt
from ui import pickers, theme, widgets
from ui.field import Field

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from ui.page import Page

INTERVALS_MIN = (1, 5, 15, 30, 60, 180, 360, 720, 1440, 7 * 1440, 30 * 1440, 365 * 1440)
MAX_PROMPT_CHARS = 4096


def build(page: "Page", parts: Any, job: "Job") -> None:
    if job.owner == ALARM:
        alarms.edit(page, parts, job)
        return
    body = page.layout("Edit")
    read_trigger = _trigger_input(page, body, parts, job)
    prompt = None
    if "prompt" in job.task:
        widgets.caption(body, "Reminder" if job.task["do"] == "remind" else "Task for the agent")
        words = job.task["prompt"]
        prompt = Field(page, body, text=words, max_chars=MAX_PROMPT_CHARS, is_multiline=True)

    def save() -> None:
        changes = {"task": job.task | {"prompt": prompt.text.strip()}} if prompt else {}
        if prompt and not prompt.text.strip():
            page.complain("Write what it should say.")
            return
        if (trigger := read_trigger()) != first_trigger:
            changes["trigger"] = trigger
        if attempt(page, parts.scheduler.jobs.change, job, **changes):
            page.close()

    first_trigger = read_trigger()
    widgets.button(page.footer(), "Save", save)


def _trigger_input(page: "Page", body: Any, parts: Any, job: "Job") -> Callable[[], dict[str, Any]]:
    """Returns the function that reads it."""
    trigger = job.trigger
    if "trigger_event" in trigger:
        events = sorted(set(parts.scheduler.jobs.event_names() + [trigger["trigger_event"]]))
        return _wheel(body, "On", trigger, "trigger_event", events, lambda e: e.replace("_", " "))
    if "interval_sec" in trigger or job.owner == TIMER or ("in_sec" in trigger and not job.since):
        name = "interval_sec" if job.repeats else "in_sec"
        spans = sorted({60 * minutes for minutes in INTERVALS_MIN} | {trigger[name]})
        return _wheel(body, "Every" if job.repeats else "After", trigger, name, spans, wording.span)
    if job.repeats:
        name, text = "cron_expr", trigger["cron_expr"]
        widgets.caption(body, "When: minute, hour, day, month and weekday")
    else:
        name = "at"
        text = (
            parts.clock.iso(job.next_run)[:16].replace("T", " ") if job.next_run else trigger[name]
        )
        widgets.caption(body, "When: YYYY-MM-DD HH:MM")
    field = Field(page, body, text=text, max_chars=200)
    return lambda: {name: field.text}


def _wheel(
    body: Any,
    caption: str,
    trigger: dict[str, Any],
    name: str,
    values: list[Any],
    words: Callable[[Any], str],
) -> Callable[[], dict[str, Any]]:
    widgets.caption(body, caption)
    row = widgets.row(body, pad_bottom=theme.SPACE_SMALL)
    wheel = pickers.wheel(row, [words(value) for value in values], values.index(trigger[name]))
    return lambda: {name: values[wheel.get_selected()]}
