"""The stopwatch. It goes on while the app is closed."""

import time
from typing import TYPE_CHECKING, Callable

from ui import theme, widgets
from ui.halves import halves

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.schedule.jobs import Jobs
    from system.clock import Clock
    from ui.page import Page

MAX_LAPS = 99
SHOWN_LAPS, SHOWN_LAPS_IN_LANDSCAPE = 5, 3
_TICKS_HOLD_S = 86400  # Ticks wrap within days, so a longer run is counted in seconds.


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


def view(page: Page, body: lv.obj, jobs: Jobs, redraw: Callable[[], None]) -> Callable[[], object]:
    watch = page.shell.app.memory.setdefault("watch", Stopwatch(jobs.clock))

    def add_button(text: str, change: Callable[[], None], kind: str) -> None:
        def press() -> None:
            change()
            redraw()

        widgets.button(buttons, text, press, kind, flex_grow=1)

    first, second = halves(body, fills=True)
    show = _face(first)
    if watch.laps:
        card, marks = widgets.card(second), [0] + watch.laps
        for lap in range(len(watch.laps), max(0, len(watch.laps) - SHOWN_LAPS), -1):
            row, lap_ms = widgets.row(card), marks[lap] - marks[lap - 1]
            widgets.line(row, f"Lap {lap}", "body", theme.MUTED, flex_grow=1)
            widgets.label(row, f"{_digits(lap_ms // 1000)}.{lap_ms % 1000 // 10:02}")
        widgets.when_turned(card, lambda is_landscape: _fit_laps(card, is_landscape))
    buttons = widgets.row(second)
    add_button("Lap" if watch.started else "Reset", watch.lap_or_reset, "secondary")
    add_button("Stop" if watch.started else "Start", watch.toggle, "primary")

    def tick() -> None:
        seconds, ms = divmod(watch.elapsed_ms, 1000)
        show(seconds, f".{ms // 100}")

    return tick


def _fit_laps(card: lv.obj, is_landscape: bool) -> None:
    for index in range(SHOWN_LAPS_IN_LANDSCAPE, card.get_child_count()):
        widgets.show(card.get_child(index), not is_landscape)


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
