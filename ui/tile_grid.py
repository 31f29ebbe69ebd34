"""The home screen's cards and tiles. It scrolls, and comes to rest with no row of tiles cut."""

import asyncio
from typing import TYPE_CHECKING

import lvgl as lv

from ui import icons, theme, widgets

if TYPE_CHECKING:
    from ui.page import Page

_HINT_HEIGHT = theme.SPACE_10


class TileGrid:
    """Cards go at the start of `area`, and tiles at its end. Set `first_tile` once there is one."""

    def __init__(self, page: Page, parent: lv.obj) -> None:
        self.frame = widgets.column(parent, flex_grow=1, height=0, flex_cross_place=widgets.CENTER)
        self.area = widgets.scroller(self.frame, pad_gap=0, pad_bottom=0)
        self.area.set_flex_grow(0)
        self.area.set_flex_flow(lv.FLEX_FLOW.ROW_WRAP)
        self.area.set_ext_click_area(2 * theme.BADGE)  # A drag may begin in the gap below it.
        self.first_tile: lv.obj | None = None
        self._rested_at = 0
        self._moved = asyncio.Event()
        self._hint = widgets.row(
            self.frame, width=widgets.FIT, height=_HINT_HEIGHT, pad_gap=theme.SPACE_2
        )
        widgets.label(self._hint, "More", "small", theme.MUTED)
        widgets.label(self._hint, icons.EXPAND, "icon", theme.MUTED)
        widgets.on_tap(self.area, self._show_more)  # Not the hint's own, which would catch drags.
        widgets.show(self._hint, False)
        widgets.on(self.frame, lv.EVENT.SIZE_CHANGED, self._fit)
        widgets.on(self.area, lv.EVENT.LAYOUT_CHANGED, self._fit)
        widgets.on(self.area, lv.EVENT.SCROLL_END, self._moved.set)
        page.spawn(self._keep_whole)

    def _cut(self, edge: int) -> tuple[int, int]:
        """How much of a row lies above and below this depth. Both are 0 unless it is cut there."""
        tile = self.first_tile
        row = tile.get_height() if tile else 0
        depth = edge - theme.SPACE_2 - tile.get_y() if tile else 0
        return (depth % row, -depth % row) if row and depth > 0 else (0, 0)

    def _fit(self) -> None:
        """Leaves out the row that would be cut while the grid is at its start."""
        room = self.frame.get_height() - _HINT_HEIGHT
        height = room - self._cut(room)[0]
        if height != self.area.get_height():
            self.area.set_height(height)
        self._moved.set()

    def _show_more(self) -> None:
        point, box = lv.point_t(), lv.area_t()
        lv.indev_active().get_point(point)
        self.area.get_coords(box)
        if point.y > box.y2:
            self.area.scroll_by_bounded(0, -self.area.get_height(), True)

    async def _keep_whole(self) -> None:
        area = self.area
        while True:
            await self._moved.wait()
            self._moved.clear()
            if area.is_scrolling():  # Its end will tell again.
                continue
            at = area.get_scroll_y()
            above, below = self._cut(at + area.get_height())
            if above:  # On, the way that it was going.
                area.scroll_to_y(at + below if at > self._rested_at else at - above, True)
            else:
                self._rested_at = at
                widgets.show(self._hint, area.get_scroll_bottom() > 0)
