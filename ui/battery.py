"""The battery in the status bar: its charge as a figure and as a filled cell."""

import lvgl as lv

from ui import theme, widgets

_FILL_PX = 32
_MIN_FILL_PX = 3
# The drawing of a cell.
_CELL = {"width": _FILL_PX + 10, "height": 24, "radius": 7, "pad_all": 3}
_FILL = {"height": widgets.FULL, "radius": 3, "bg_color": theme.TEXT}
_TIP = {"width": 3, "height": 8, "radius": 2, "bg_color": theme.MUTED}


class BatteryGauge:
    def __init__(self, parent: lv.obj) -> None:
        self._row = widgets.row(parent, width=widgets.FIT, pad_gap=theme.SPACE_HALF)
        self._figure = widgets.label(self._row, "", "small", pad_right=theme.TEXT_GAP)
        cell = widgets.outlined(widgets.box(self._row, **_CELL), theme.MUTED)
        self._fill = widgets.box(cell, **_FILL)
        widgets.box(self._row, **_TIP)
        widgets.show(self._row, False)

    def show(self, percent: int | None, is_charging: bool, is_low: bool) -> None:
        """Without a pack to measure, `percent` is None and nothing shows."""
        widgets.show(self._row, percent is not None)
        if percent is not None:
            color = theme.SUCCESS if is_charging else theme.DANGER if is_low else theme.TEXT
            self._figure.set_text(f"{percent}%")
            self._fill.set_width(max(_MIN_FILL_PX, _FILL_PX * percent // 100))
            self._fill.set_style_bg_color(lv.color_hex(color), 0)
