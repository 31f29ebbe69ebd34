"""Alarms: jobs that ring at a time of day, once or on chosen weekdays."""

from typing import TYPE_CHECKING, Callable

from firmware.features.schedule import wording
from firmware.features.schedule.cron import Cron
from firmware.features.schedule.job import ALARM
from firmware.features.schedule.pages import status
from firmware.features.schedule.pages.saving import attempt, switch
from ui import icons, pickers, theme, widgets
from ui.field import TextField

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import Job, JobTask
    from firmware.features.schedule.jobs import Jobs
    from ui.page import Page

_WEEK = ((1, "Mon"), (2, "Tue"), (3, "Wed"), (4, "Thu"), (5, "Fri"), (6, "Sat"), (0, "Sun"))
_UNNAMED = "Alarm"


def view(page: Page, body: lv.obj, jobs: Jobs, redraw: Callable[[], None]) -> Callable[[], object]:
    alarms = sorted(jobs.all(ALARM), key=_setting)
    for job in alarms:
        _row(page, body, jobs, job)
    if not alarms:
        hint = "An alarm rings while the device is on, even with its screen dark."
        body = widgets.empty_state(body, icons.BELL, "No alarms", hint)
    if len(alarms) < jobs.limits[ALARM]:
        widgets.button(body, "Add alarm", page.opener(edit, jobs, None))
    else:
        widgets.caption(body, f"The clock holds {len(alarms)} alarms. Delete one to add another.")
    return lambda: None


def edit(page: Page, jobs: Jobs, job: Job | None) -> None:
    body = page.layout("Edit alarm" if job else "New alarm")
    hour, minute, weekdays = _setting(job) if job else (7, 0, [])
    wheels = widgets.row(body)
    hours = pickers.wheel(wheels, [f"{value:02}" for value in range(24)], hour)
    widgets.label(wheels, ":", "title")
    minutes = pickers.wheel(wheels, [f"{value:02}" for value in range(60)], minute)
    widgets.caption(body, "Repeat")
    week = widgets.column(body, pad_gap=theme.SPACE_2)
    widgets.caption(body, "Label")
    label = TextField(page, body, _UNNAMED, text=job.name if job else "", max_chars=40)

    def add_day(row: lv.obj, day: int, name: str) -> None:
        def toggle() -> None:
            weekdays.remove(day) if day in weekdays else weekdays.append(day)
            draw_week()

        pickers.chip(row, name, day in weekdays, toggle)

    def draw_week() -> None:
        week.clean()
        for days in (_WEEK[:5], _WEEK[5:]):
            row = widgets.row(week, pad_gap=theme.SPACE_2)
            for day, name in days:
                add_day(row, day, name)

    def save() -> None:
        trigger = _trigger(hours.get_selected(), minutes.get_selected(), weekdays)
        name = label.text.strip()
        task: JobTask = {"do": "remind", "prompt": name or _UNNAMED}
        if job and jobs.get(job.id):
            is_saved = attempt(page, jobs.change, job, trigger, task=task, name=name)
        else:
            is_saved = attempt(page, jobs.add, trigger, task, name=name, owner=ALARM)
        if is_saved:
            page.close()

    draw_week()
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
    hour, minute, weekdays = _setting(job)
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
    repeat = wording.days(weekdays) if weekdays else "Once"
    widgets.line(texts, f"{job.title} · {repeat}", "small", color)
    is_to_ring = job.enabled or jobs.snoozes_of(job)
    widgets.line(texts, status.next_run(jobs, job) if is_to_ring else "Off", "small", theme.MUTED)
    switch(page, row, jobs, job)


def _trigger(hour: int, minute: int, weekdays: list[int]) -> dict[str, str]:
    if not weekdays:
        return {"at": f"{hour:02}:{minute:02}"}
    return {"cron_expr": f"{minute} {hour} * * " + ",".join(str(day) for day in sorted(weekdays))}


def _setting(job: Job) -> tuple[int, int, list[int]]:
    if "at" in job.trigger:
        hour, minute = job.trigger["at"].split(":")
        return int(hour), int(minute), []
    cron = Cron(job.trigger["cron_expr"])
    return cron.hours[0], cron.minutes[0], cron.weekdays
