"""The first timer and the next alarm on the lock screen: their times, and never their names."""

from typing import TYPE_CHECKING, Callable

from firmware.features.schedule.pages import upcoming
from firmware.features.schedule.scheduler import Scheduler
from ui import icons, theme, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts, head: lv.obj, ticks: list[Callable[[], None]]) -> None:
    jobs = parts.feature(Scheduler).jobs
    row = widgets.row(head, flex_main_place=widgets.CENTER, height=theme.line_height("title"))
    labels = [
        (widgets.label(row, icon, "icon", color), widgets.label(row, "", "title", color))
        for icon, color in ((icons.TIMER, theme.WARNING), (icons.BELL, theme.ACCENT))
    ]
    shown = ["?", "?"]

    def show() -> None:
        running, alarm = (
            [job for job in upcoming.timers(jobs) if job.enabled],
            upcoming.next_alarm(jobs),
        )
        timer = upcoming.countdown(jobs.countdown_s(running[0])) if running else ""
        for index, words in enumerate(
            (timer, upcoming.alarm_time(jobs.clock, alarm) if alarm else "")
        ):
            if words != shown[index]:
                shown[index] = words
                labels[index][1].set_text(words)
                for label in labels[index]:
                    widgets.show(label, words)

    ticks.append(show)
