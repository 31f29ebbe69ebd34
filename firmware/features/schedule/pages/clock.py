"""The Clock app: one of its four views, and the tabs that choose it."""

from typing import TYPE_CHECKING, Callable

from firmware.features.schedule.declared import JOBS_CHANGED
from firmware.features.schedule.pages import alarms, stopwatch, timers
from firmware.features.schedule.scheduler import Scheduler
from ui import pickers, theme, widgets, wording

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.jobs import Jobs
    from firmware.parts import Parts
    from ui.page import Page

TICK_MS = 100


def build(page: Page, parts: Parts, view: str = "") -> None:
    jobs = parts.feature(Scheduler).jobs
    body = page.layout("")
    tabs = page.footer()
    widgets.styled(tabs, pad_gap=theme.SPACE_2)
    memory = page.shell.app.memory
    tick: list[Callable[[], object]] = [lambda: None]

    def add_tab(name: str, is_on: bool) -> None:
        pickers.chip(tabs, name, is_on, lambda: show(name))

    def show(chosen: str) -> None:
        memory["view"] = chosen
        page.title.set_text(chosen)
        page.shell.keyboard.hide()
        page.field = None  # It goes with the body.
        body.clean()
        tabs.clean()
        for name, fill in _VIEWS:
            add_tab(name, name == chosen)
            if name == chosen:
                tick[0] = fill(page, body, jobs, redraw)
        tick[0]()

    def redraw() -> None:
        show(memory.get("view", "Time"))

    def follow_jobs() -> None:
        if memory["view"] == "Alarms":
            redraw()

    page.every(TICK_MS, lambda: tick[0]())
    page.after((JOBS_CHANGED,), follow_jobs)
    show(view or memory.get("view", "Time"))


def _time(page: Page, body: lv.obj, jobs: Jobs, redraw: Callable[[], None]) -> Callable[[], object]:
    clock = jobs.clock
    face = widgets.centered(body, flex_grow=1, pad_gap=theme.SPACE_SMALL)
    time = widgets.label(face, "", "numerals")
    seconds = widgets.label(face, "", "title", theme.ACCENT)
    date = widgets.paragraph(face, "", "heading", pad_top=theme.SPACE_6)
    widgets.paragraph(face, clock.zone.name.replace("_", " "), "body", theme.MUTED)
    widgets.when_turned(
        face, lambda is_wide: face.set_style_pad_row(0 if is_wide else theme.SPACE_SMALL, 0)
    )
    shown = [0]

    def tick() -> None:
        if clock.now() != shown[0]:
            shown[0] = clock.now()
            time.set_text(wording.time_of_day(clock))
            seconds.set_text(f"{clock.local()[5]:02}" if clock.is_set else "")
            date.set_text(wording.today(clock))

    return tick


# Each fills the body, and returns what to call at every tick.
_VIEWS = (
    ("Time", _time),
    ("Alarms", alarms.view),
    ("Timer", timers.view),
    ("Stopwatch", stopwatch.view),
)
