"""Timers: a card for each delay that counts down, whoever set it, and the wheels for a new one."""

from typing import TYPE_CHECKING, Callable

from firmware.features.schedule.job import MAX_NAME_BYTES, TIMER
from firmware.features.schedule.pages import status, upcoming
from firmware.features.schedule.pages.saving import attempt
from system import text
from ui import pickers, theme, widgets, wording
from ui.field import TextField
from ui.halves import halves

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import Job, JobTask
    from firmware.features.schedule.jobs import Jobs
    from ui.page import Page

_TASK: JobTask = {"do": "remind", "prompt": "Time is up"}
_WHEELS = (("Hours", 24, 3600, "h"), ("Minutes", 60, 60, "min"), ("Seconds", 60, 1, "s"))


def view(page: Page, body: lv.obj, jobs: Jobs, redraw: Callable[[], None]) -> Callable[[], object]:
    def state() -> list[tuple[Job, bool, str]]:
        return [(job, job.enabled, job.title) for job in jobs.all() if job.is_timer]

    drawn = state()
    ticks = [_card(page, body, jobs, job) for job, _, _ in drawn]
    if drawn:
        widgets.button(body, "Add timer", page.opener(_add, jobs), "secondary")
    else:
        _choose(page, body, jobs, lambda: None)

    def tick() -> None:
        if state() != drawn:
            redraw()
            return
        for each in ticks:
            each()

    return tick


def _card(page: Page, body: lv.obj, jobs: Jobs, job: Job) -> Callable[[], None]:
    card = widgets.card(body, pad_gap=theme.SPACE_3)
    head = widgets.row(card)
    widgets.line(head, job.title, "heading", flex_grow=1)
    note = widgets.label(head, "", "body", theme.MUTED)
    color = theme.TEXT if job.enabled else theme.MUTED
    digits = widgets.label(widgets.centered(card, pad_bottom=theme.SPACE_2), "", "numerals", color)
    if not job.rings:
        widgets.line(card, status.SILENT, "small", theme.WARNING)
    buttons = widgets.row(card)

    def add_button(name: str, change: Callable[[], None], kind: str = "secondary") -> None:
        def press() -> None:
            if jobs.get(job.id):
                attempt(page, change)

        widgets.button(buttons, name, press, kind, flex_grow=1, pad_hor=0)

    was_on = job.enabled
    add_button("Cancel", lambda: jobs.remove(job))
    add_button("+1 min", lambda: jobs.extend(job, 60))
    add_button(
        "Pause" if was_on else "Resume", lambda: jobs.change(job, enabled=not was_on), "primary"
    )
    shown: list[object] = [None]

    def tick() -> None:
        left_s, length_s = jobs.countdown_s(job), job.trigger["in_sec"]
        is_waiting = jobs.is_waiting_for_clock(job)
        if shown[0] != (left_s, length_s, is_waiting):
            shown[0] = left_s, length_s, is_waiting
            digits.set_text(upcoming.countdown(left_s))
            words = "Waiting for the clock" if is_waiting else "of " + wording.length(length_s)
            widgets.set_text(note, words if job.enabled else "Paused")

    return tick


def _add(page: Page, jobs: Jobs) -> None:
    _choose(page, page.layout("New timer"), jobs, page.close)


def _choose(page: Page, body: lv.obj, jobs: Jobs, on_start: Callable[[], None]) -> None:
    memory = page.shell.app.memory
    first, second = halves(body)
    row = widgets.row(first, pad_bottom=theme.SPACE_SMALL)
    wheels = []
    for title, count, unit_s, unit in _WHEELS:
        column = widgets.centered(row, flex_grow=1, pad_gap=theme.SPACE_SMALL)
        widgets.label(column, title, "small", theme.MUTED)
        options = [f"{value:02}" for value in range(count)]
        selected = memory.get("length_s", 300) // unit_s % count
        wheels.append((pickers.wheel(widgets.row(column), options, selected), unit_s, unit))
    label = TextField(page, second, "Name, such as Pasta", max_chars=40)

    def start() -> None:
        chosen = [(wheel.get_selected(), unit_s, unit) for wheel, unit_s, unit in wheels]
        length_s = sum(count * unit_s for count, unit_s, _ in chosen)
        name = text.one_line(label.text, MAX_NAME_BYTES)
        name = name or " ".join([f"{count} {unit}" for count, _, unit in chosen if count])
        if not length_s:
            page.complain("Turn a wheel to choose how long.")
        elif attempt(page, jobs.add, {"in_sec": length_s}, _TASK, name=name, owner=TIMER):
            memory["length_s"] = length_s
            on_start()

    widgets.button(second, "Start", start)
