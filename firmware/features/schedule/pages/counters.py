"""The timer, which is a job, and the stopwatch. Both go on while the app is closed."""

import time
from typing import TYPE_CHECKING, Callable

from firmware.features.schedule.job import TIMER
from firmware.features.schedule.pages.saving import attempt
from ui import pickers, theme, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.job import JobTask
    from firmware.features.schedule.jobs import Jobs
    from system.clock import Clock
    from ui.page import Page

MAX_LAPS = 99
SHOWN_LAPS = 5
_TASK: JobTask = {"do": "remind", "prompt": "Time is up"}
_WHEELS = (("Hours", 24, 3600), ("Minutes", 60, 60), ("Seconds", 60, 1))
_TICKS_HOLD_S = 86400  # Ticks wrap within days, so a longer run is counted in seconds.


def timer(page: Page, body: lv.obj, jobs: Jobs, redraw: Callable[[], None]) -> Callable[[], object]:
    found, memory = jobs.all(TIMER), page.shell.app.memory
    if not found:
        _choose_length(page, body, jobs, redraw)
        return lambda: None
    job, was_on = found[0], found[0].enabled

    def left_s() -> int:
        left = jobs.seconds_left(job)
        return max(0, job.trigger["in_sec"] if left is None else left)

    def pause_or_resume() -> None:
        if not job.enabled:
            attempt(page, jobs.change, job, enabled=True)
        else:
            attempt(page, jobs.change, job, {"in_sec": max(1, left_s())}, enabled=False)

    show = _face(body)
    buttons = widgets.row(body)
    widgets.button(buttons, "Cancel", lambda: jobs.remove(job), "secondary", flex_grow=1)
    widgets.button(buttons, "Pause" if was_on else "Resume", pause_or_resume, flex_grow=1)

    def tick() -> None:
        if not jobs.get(job.id) or job.enabled != was_on:
            redraw()
        elif jobs.is_waiting_for_clock(job):
            show(left_s(), "Waiting for the clock")
        else:
            show(left_s(), "of " + _digits(memory.get("length_s", job.trigger["in_sec"])))

    return tick


def _choose_length(page: Page, body: lv.obj, jobs: Jobs, redraw: Callable[[], None]) -> None:
    memory = page.shell.app.memory
    row = widgets.row(widgets.centered(body, flex_grow=1))
    wheels = []
    for name, count, unit_s in _WHEELS:
        column = widgets.centered(row, flex_grow=1, pad_gap=theme.SPACE_SMALL)
        widgets.label(column, name, "small", theme.MUTED)
        options = [f"{value:02}" for value in range(count)]
        selected = memory.get("length_s", 300) // unit_s % count
        wheels.append((pickers.wheel(widgets.row(column), options, selected), unit_s))

    def start() -> None:
        length_s = sum(wheel.get_selected() * unit_s for wheel, unit_s in wheels)
        if not length_s:
            page.complain("Turn a wheel to choose how long.")
        elif attempt(page, jobs.add, {"in_sec": length_s}, _TASK, name="Timer", owner=TIMER):
            memory["length_s"] = length_s
            redraw()

    widgets.button(body, "Start", start)


class Stopwatch:
    def __init__(self, clock: Clock) -> None:
        self.laps: list[int] = []  # The elapsed time at each.
        self.started: tuple[int, int] | None = None  # In ticks, and in seconds of uptime.
        self._clock = clock
        self._banked_ms = 0

    @property
    def elapsed_ms(self) -> int:
        if not self.started:
            return self._banked_ms
        run_s = self._clock.uptime_s() - self.started[1]
        if run_s > _TICKS_HOLD_S:
            return self._banked_ms + 1000 * run_s
        return self._banked_ms + time.ticks_diff(time.ticks_ms(), self.started[0])

    def toggle(self) -> None:
        self._banked_ms = self.elapsed_ms
        self.started = None if self.started else (time.ticks_ms(), self._clock.uptime_s())

    def lap_or_reset(self) -> None:
        if not self.started:
            self._banked_ms, self.laps = 0, []
        elif len(self.laps) < MAX_LAPS:
            self.laps.append(self.elapsed_ms)


def stopwatch(
    page: Page, body: lv.obj, jobs: Jobs, redraw: Callable[[], None]
) -> Callable[[], object]:
    watch = page.shell.app.memory.setdefault("watch", Stopwatch(jobs.clock))

    def add_button(text: str, change: Callable[[], None], kind: str) -> None:
        def press() -> None:
            change()
            redraw()

        widgets.button(buttons, text, press, kind, flex_grow=1)

    show = _face(body)
    if watch.laps:
        card, marks = widgets.card(body), [0] + watch.laps
        for lap in range(len(watch.laps), max(0, len(watch.laps) - SHOWN_LAPS), -1):
            row, lap_ms = widgets.row(card), marks[lap] - marks[lap - 1]
            widgets.line(row, f"Lap {lap}", "body", theme.MUTED, flex_grow=1)
            widgets.label(row, f"{_digits(lap_ms // 1000)}.{lap_ms % 1000 // 10:02}")
    buttons = widgets.row(body)
    add_button("Lap" if watch.started else "Reset", watch.lap_or_reset, "secondary")
    add_button("Stop" if watch.started else "Start", watch.toggle, "primary")

    def tick() -> None:
        seconds, ms = divmod(watch.elapsed_ms, 1000)
        show(seconds, f".{ms // 100}")

    return tick


def _face(body: lv.obj) -> Callable[[int, str], None]:
    """Large minutes and seconds, with any hours above them and a note below."""
    face = widgets.centered(body, flex_grow=1, pad_gap=theme.SPACE_SMALL)
    labels = (
        widgets.label(face, "", "title"),
        widgets.label(face, "", "numerals"),
        widgets.label(face, "", "title", theme.ACCENT),
    )
    shown = ["", "", ""]

    def show(seconds: int, note: str) -> None:
        hours = f"{seconds // 3600} h" if seconds >= 3600 else ""
        for index, text in enumerate((hours, _digits(seconds % 3600), note)):
            if text != shown[index]:  # Setting a label redraws it, even with the same text.
                shown[index] = text
                labels[index].set_text(text)

    return show


def _digits(seconds: int) -> str:
    hours = f"{seconds // 3600}:" if seconds >= 3600 else ""
    return f"{hours}{seconds // 60 % 60:02}:{seconds % 60:02}"
