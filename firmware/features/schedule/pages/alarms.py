"""Alarms: jobs that ring at a time of day, once or on chosen weekdays, whoever set them."""

from typing import TYPE_CHECKING, Callable

from firmware.features.schedule import wording
from firmware.features.schedule.cron import Cron
from firmware.features.schedule.job import ALARM, MAX_NAME_BYTES, SNOOZE
from firmware.features.schedule.pages import status
from firmware.features.schedule.pages.saving import attempt, switch
from firmware.features.schedule.pages.time_picker import TimePicker
from firmware.features.schedule.trigger import next_after
from system import text
from ui import icons, theme, widgets
from ui.field import TextField

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import Job, JobTask
    from firmware.features.schedule.jobs import Jobs
    from ui.page import Page

_UNNAMED = "Alarm"


def view(page: Page, body: lv.obj, jobs: Jobs, redraw: Callable[[], None]) -> Callable[[], object]:
    alarms = [job for job in jobs.all() if job.is_alarm]
    alarms.sort(key=lambda job: _setting(jobs, job))
    snoozes = [job for job in jobs.all(SNOOZE) if job.enabled]
    for job in snoozes:
        _snooze_row(body, jobs, job)
    for job in alarms:
        _row(page, body, jobs, job)
    if not (alarms or snoozes):
        hint = "An alarm rings while the device is on, even with its screen dark."
        body = widgets.empty_state(body, icons.BELL, "No alarms", hint)
    limit = jobs.limits[ALARM]
    if len(jobs.all(ALARM)) < limit:
        widgets.button(body, "Add alarm", page.opener(edit, jobs, None))
    else:
        widgets.caption(body, f"The clock holds {limit} alarms. Delete one to add another.")
    return lambda: None


def edit(page: Page, jobs: Jobs, job: Job | None) -> None:
    body = page.layout("Edit alarm" if job else "New alarm")
    hour, minute, weekdays = first = _setting(jobs, job) if job else (7, 0, [])
    dates = _dates(jobs, job) if job else ""
    is_monthly = bool(job and dates and job.repeats)  # The weekdays below cannot say it.
    repeat = f"On {dates}" if is_monthly else f"Once on {dates}, or repeat" if dates else "Repeat"
    picker = TimePicker(body, hour, minute, None if is_monthly else weekdays, repeat)
    widgets.caption(body, "Label")
    first_name = job.title if job and job.title != _UNNAMED else ""
    label = TextField(page, body, _UNNAMED, text=first_name, max_chars=MAX_NAME_BYTES)

    def save() -> None:
        chosen = picker.chosen
        trigger = _trigger(dates, is_monthly, *chosen)
        name = text.one_line(label.text, MAX_NAME_BYTES)
        task: JobTask = {"do": "remind", "prompt": name or _UNNAMED}
        if job and jobs.get(job.id):
            is_label_all = job.task["do"] == "remind" and job.task["prompt"] == job.title
            name = job.name if name == first_name else name
            task = task if is_label_all else job.task  # A label is not all that it says or does.
            when = trigger if chosen != first or job.owner else None
            is_saved = attempt(page, jobs.change, job, when, task=task, name=name)
        else:
            is_saved = attempt(page, jobs.add, trigger, task, name=name, owner=ALARM)
        if is_saved:
            page.close()

    if job:
        widgets.icon_button(
            page.header, icons.TRASH, lambda: _ask_to_delete(page, jobs, job), theme.DANGER
        )
    widgets.button(page.footer(), "Save", save)


def _ask_to_delete(page: Page, jobs: Jobs, job: Job) -> None:
    def delete() -> None:
        page.close()
        jobs.remove(job)

    confirm = page.shell.dialog.confirm
    confirm("Delete this alarm?", "It will not ring again.", "Keep", "Delete", delete)


def _row(page: Page, body: lv.obj, jobs: Jobs, job: Job) -> None:
    hour, minute, weekdays = _setting(jobs, job)
    look = {
        "bg_color": theme.SURFACE,
        "pad_left": theme.SPACE_LARGE,
        "pad_right": theme.SPACE_3,
        "pad_ver": theme.ROW_PAD,
    }
    row = widgets.touchable(body, page.opener(edit, jobs, job), **look)
    texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_HALF)
    color = theme.TEXT if job.enabled else theme.MUTED
    widgets.line(texts, f"{hour:02}:{minute:02}", "title", color)
    repeat = wording.days(weekdays) if weekdays else _dates(jobs, job) or "Once"
    widgets.line(texts, f"{job.title} · {repeat}", "small", color)
    is_to_ring = job.enabled or jobs.snoozes_of(job)
    widgets.line(texts, status.next_run(jobs, job) if is_to_ring else "Off", "small", theme.MUTED)
    if not job.rings:
        widgets.line(texts, status.SILENT, "small", theme.WARNING)
    switch(page, row, jobs, job)


def _snooze_row(body: lv.obj, jobs: Jobs, job: Job) -> None:
    row = widgets.row(widgets.card(body, pad_ver=theme.ROW_PAD, pad_right=theme.SPACE_6))
    texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_HALF)
    widgets.line(texts, status.snoozed(jobs.clock, job), "bold", theme.WARNING)
    widgets.line(texts, job.title, "small")
    widgets.icon_button(row, icons.CLOSE, lambda: jobs.remove(job))


def _trigger(
    dates: str, is_monthly: bool, hour: int, minute: int, weekdays: list[int]
) -> dict[str, str]:
    if not (weekdays or is_monthly):
        return {"at": f"{dates} {hour:02}:{minute:02}"}
    days = dates if is_monthly else "* * " + ",".join(str(day) for day in sorted(weekdays))
    return {"cron_expr": f"{minute} {hour} {days}"}


def _setting(jobs: Jobs, job: Job) -> tuple[int, int, list[int]]:
    if "at" in job.trigger:
        hour, minute = jobs.clock.local(_moment(jobs, job))[3:5]
        return hour, minute, []
    cron = Cron(job.trigger["cron_expr"])
    return cron.hours[0], cron.minutes[0], [] if _dates(jobs, job) else cron.weekdays


def _moment(jobs: Jobs, job: Job) -> int:
    """Of a one-off, even if it is off or waits for the clock."""
    return next_after(job.trigger, jobs.clock.now(), 0, jobs.clock.zone) or 0


def _dates(jobs: Jobs, job: Job) -> str:
    """Its days, if weekdays cannot say them: a date, or the last three fields of its cron."""
    if "at" in job.trigger:
        return jobs.clock.iso(_moment(jobs, job))[:10] if job.trigger["at"][:4].isdigit() else ""
    fields = job.trigger["cron_expr"].split()[2:]
    is_weekly = fields[:2] == ["*", "*"] and not Cron(job.trigger["cron_expr"]).week
    return "" if is_weekly else " ".join(fields)
