"""The page that changes when a job runs, and its words."""

from typing import TYPE_CHECKING, Callable

from firmware.features.schedule import wording
from firmware.features.schedule.cron import weekly
from firmware.features.schedule.job import ALARM, MAX_TASK_BYTES, TIMER
from firmware.features.schedule.pages import alarms
from firmware.features.schedule.pages.saving import attempt
from firmware.features.schedule.pages.time_picker import TimePicker
from firmware.features.schedule.trigger import MAX_FIELD_CHARS
from ui import pickers, theme, widgets
from ui.field import TextField

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs
    from ui.page import Page

INTERVALS_MIN = (1, 5, 15, 30, 60, 180, 360, 720, 1440, 7 * 1440, 30 * 1440, 365 * 1440)


def edit(page: Page, jobs: Jobs, job: Job) -> None:
    if job.owner == ALARM:
        alarms.edit(page, jobs, job)
        return
    body = page.layout("Edit")
    prompt = None
    if "prompt" in job.task:
        widgets.caption(body, "Reminder" if job.task["do"] == "remind" else "Task for the agent")
        words = job.task["prompt"]
        prompt = TextField(page, body, text=words, max_chars=MAX_TASK_BYTES, is_multiline=True)
        prompt.press("Home")  # A long one is read from its start.
    read_trigger = _trigger_input(page, body, jobs, job)

    def save() -> None:
        task, when = job.task.copy(), read_trigger()
        if prompt:
            task["prompt"] = prompt.text.strip()
        if prompt and not task["prompt"]:
            prompt.refuse("Write what it should say.")
        elif not when:
            page.complain("Choose at least one day.")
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
        return _rule_input(page, body, trigger["cron_expr"])
    widgets.caption(body, "When, such as 2030-05-01 09:00, or 9:00 for the next such time")
    due = job.next_run
    text = jobs.clock.iso(due)[:16].replace("T", " ") if due else trigger["at"]
    field = TextField(page, body, text=text, max_chars=MAX_FIELD_CHARS)
    return lambda: {"at": field.text}


def _rule_input(page: Page, body: lv.obj, rule: str) -> Callable[[], object]:
    """Wheels and days where they can say it, and otherwise, or if asked for, its text."""
    picked, typed = widgets.stack(body), widgets.stack(body)
    widgets.caption(typed, "When: a time such as 8:00, or minute, hour, day, month and weekday")
    field = TextField(page, typed, text=rule, max_chars=MAX_FIELD_CHARS)
    setting = weekly(rule)
    picker = TimePicker(picked, setting[0], setting[1], setting[2], "On") if setting else None

    def read() -> dict[str, str] | None:
        if not picker:
            return {"cron_expr": field.text}
        hour, minute, weekdays = picker.chosen
        days = "*" if len(weekdays) == 7 else ",".join(str(day) for day in weekdays)
        return {"cron_expr": f"{minute} {hour} * * {days}"} if days else None

    def type_instead() -> None:
        nonlocal picker
        if picker and picker.chosen != setting and (when := read()):
            field.text = when["cron_expr"]
        picker = None
        widgets.show(picked, False)
        widgets.show(offer, False)
        widgets.show(typed)
        page.focus(field)

    if picker:
        offer = widgets.button(
            page.header, "Type a rule", type_instead, "secondary", width=widgets.FIT
        )
    widgets.show(typed if picker else picked, False)
    return read


def _wheel(body: lv.obj, caption: str, options: list[str], selected: int) -> Callable[[], int]:
    widgets.caption(body, caption)
    wheel = pickers.wheel(widgets.row(body, pad_bottom=theme.SPACE_SMALL), options, selected)
    return lambda: wheel.get_selected()
