"""The choice of a time of day, and of the weekdays on which it holds."""

from typing import TYPE_CHECKING

from ui import pickers, theme, widgets
from ui.halves import halves

if TYPE_CHECKING:
    import lvgl as lv

_WEEK = ((1, "Mon"), (2, "Tue"), (3, "Wed"), (4, "Thu"), (5, "Fri"), (6, "Sat"), (0, "Sun"))


class TimePicker:
    """Two wheels, then `caption` over the days. With `weekdays` None, it offers no days."""

    def __init__(
        self, parent: lv.obj, hour: int, minute: int, weekdays: list[int] | None, caption: str
    ) -> None:
        first, second = halves(parent)
        wheels = widgets.row(first)
        self._hours = pickers.wheel(wheels, [f"{value:02}" for value in range(24)], hour)
        widgets.label(wheels, ":", "title")
        self._minutes = pickers.wheel(wheels, [f"{value:02}" for value in range(60)], minute)
        widgets.caption(second, caption)
        self._weekdays = set(weekdays or ())
        if weekdays is not None:
            self._week = widgets.column(second, pad_gap=theme.SPACE_2)
            self._draw_week()

    @property
    def chosen(self) -> tuple[int, int, list[int]]:
        return self._hours.get_selected(), self._minutes.get_selected(), sorted(self._weekdays)

    def _draw_week(self) -> None:
        self._week.clean()
        for days in (_WEEK[:5], _WEEK[5:]):
            row = widgets.row(self._week, pad_gap=theme.SPACE_2)
            for day, name in days:
                self._add_day(row, day, name)

    def _add_day(self, row: lv.obj, day: int, name: str) -> None:
        def toggle() -> None:
            self._weekdays ^= {day}
            self._draw_week()

        pickers.chip(row, name, day in self._weekdays, toggle)
