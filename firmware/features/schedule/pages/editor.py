"""The page that changes when a job runs, and its words."""

from typing import TYPE_CHECKING, Callable

from firmware.features.schedule import wording
from firmware.features.schedule.job import ALARM, TIMER
from firmware.features.schedule.pages import alarms
from firmware.features.schedule.pages.saving import attempt
from ui import pickers, theme, widgets
from ui.field import TextField

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs
    from ui.page import Page

INTERVALS_MIN = (1, 5, 15, 30, 60, 180, 360, 720, 1440, 7 * 1440, 30 * 1440, 365 * 1440)
MAX_PROMPT_CHARS = 4096


def edit(page: Page, jobs: Jobs, job: Job) -> None:
    if job.owner == ALARM:
        alarms.edit(page, jobs, job)
        return
    body = page.layout("Edit")
    read_trigger = _trigger_input(page, body, jobs, job)
    prompt = None
    if "prompt" in job.task:
        widgets.caption(body, "Reminder" if job.task["do"] == "remind" else "Task for the agent")
        words = job.task["prompt"]
        prompt = TextField(page, body, text=words, max_chars=MAX_PROMPT_CHARS, is_multiline=True)

    def save() -> None:
        task, when = job.task.copy(), read_trigger()
        if prompt:
            task["prompt"] = prompt.text.strip()
        if prompt and not task["prompt"]:
            page.complain("Write what it should say.")
        elif attempt(page, jobs.change, job, when if when != first_trigger else None, task=task):
            page.close()

    first_trigger = read_trigger()
    widgets.button(page.footer(), "Save", save)


def _trigger_input(page: Page, body: lv.obj, jobs: Jobs, job: Job) -> Callable[[], object]:
    """Returns the function that reads it."""
    trigger = job.trigger
    if event := trigger.get("trigger_event"):
        names = sorted(set(jobs.event_names() + [event]))
        chosen = _wheel(body, "On", [name.replace("_", " ") for name in names], names.index(event))
        return lambda: {"trigger_event": names[chosen()]}
    if "interval_sec" in trigger or job.owner == TIMER or ("in_sec" in trigger and not job.since):
        name, caption = ("interval_sec", "Every") if job.repeats else ("in_sec", "After")
        span = trigger.get("interval_sec") or trigger["in_sec"]
        spans = sorted({60 * minutes for minutes in INTERVALS_MIN} | {span})
        chosen = _wheel(body, caption, [wording.span(each) for each in spans], spans.index(span))
        return lambda: {name: spans[chosen()]}
    if job.repeats:
        name, text = "cron_expr", trigger["cron_expr"]
        widgets.caption(body, "When: minute, hour, day, month and weekday")
    else:
        name, due = "at", job.next_run
        text = jobs.clock.iso(due)[:16].replace("T", " ") if due else trigger["at"]
        widgets.caption(body, "When: YYYY-MM-DD HH:MM")
    field = TextField(page, body, text=text, max_chars=200)
    return lambda: {name: field.text}


def _wheel(body: lv.obj, caption: str, options: list[str], selected: int) -> Callable[[], int]:
    widgets.caption(body, caption)
    wheel = pickers.wheel(widgets.row(body, pad_bottom=theme.SPACE_SMALL), options, selected)
    return lambda: wheel.get_selected()
