"""A scrolling list that costs one screenful of widgets, however many rows it has."""

from typing import Callable

import lvgl as lv

from ui import widgets


class LongList:
    """A list in a view of at most `view_px`, whose rows are reused as it scrolls.

    `add_row(holder)` builds a row, and returns the function that makes it show row `index`.
    Rows are moved and never deleted: LVGL stops a fling when the row that began it goes.
    """

    def __init__(
        self,
        scroller: lv.obj,
        view_px: int,
        pitch_px: int,
        add_row: Callable[[lv.obj], Callable[[int], None]],
    ) -> None:
        self._scroller = scroller
        self._pitch_px = pitch_px
        self._max_rows = view_px // pitch_px + 2
        self._add_row = add_row
        self._count = 0
        self._rows: list[tuple[lv.obj, Callable[[int], None]]] = []
        self._indexes: dict[int, int] = {}  # What each of `_rows` shows.
        self._track = widgets.box(scroller)
        widgets.on(scroller, lv.EVENT.SCROLL, self._follow)
        self.show(0)

    def show(self, count: int) -> None:
        """Fills the rows anew, and keeps the place that was scrolled to."""
        self._count = 0  # The layout below may scroll.
        self._indexes.clear()
        while len(self._rows) < min(count, self._max_rows):
            holder = widgets.row(self._track, height=self._pitch_px)
            self._rows.append((holder, self._add_row(holder)))
        for place, (holder, _) in enumerate(self._rows):
            widgets.show(holder, place < count)
        widgets.show(self._track, count)
        self._track.set_height(count * self._pitch_px)
        self._scroller.update_layout()
        self._scroller.readjust_scroll(False)
        self._count = count
        self._follow()

    def _follow(self) -> None:
        in_use = min(self._count, len(self._rows))
        passed_px = self._scroller.get_scroll_y() - self._track.get_y()
        first = max(0, min(passed_px // self._pitch_px, self._count - in_use))
        for index in range(first, first + in_use):
            place = index % in_use
            if self._indexes.get(place) != index:
                self._indexes[place] = index
                holder, fill = self._rows[place]
                holder.set_y(index * self._pitch_px)
                fill(index)
