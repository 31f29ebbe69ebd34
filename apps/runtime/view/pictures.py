"""Images and charts."""

from typing import Any

import framebuf
import lvgl as lv

from apps.runtime import checks
from apps.runtime.view import look
from apps.runtime.view.widget import Widget
from ui import theme, widgets

MAX_ART_SIDE = 64
MAX_SCALE = 32
MAX_CHART_VALUES = 200
MAX_CHART_VALUE = 1e30
CHART_STEPS = 1000  # LVGL plots whole numbers.
CHART_HEIGHT = 320
_CHART_LINE = 5


class Image(Widget):
    """An icon, pixel art, or pixels that a service such as the camera supplies."""

    kind = "image"
    fills_column = False

    def build(
        self, holder: lv.obj, source: object = (), palette: object = None, scale: object = 8
    ) -> None:
        palette = palette or {}
        if not isinstance(palette, dict):
            raise TypeError("palette must be a dict of characters and colours")
        self._palette = {key: _rgb565(look.color(value)) for key, value in palette.items()}
        self._scale = checks.integer(scale, "scale", 1, MAX_SCALE)
        self.obj = widgets.centered(holder, width=widgets.FIT)
        self._pixels: bytearray | None = None
        self.tint(theme.TEXT)
        self.set_value(source)

    def set_value(self, value: object) -> None:
        if isinstance(value, str):
            self._show_icon(value)
        else:
            rows = checks.sequence(value, "source", MAX_ART_SIDE)
            self._show_art([checks.text(row, "a row", MAX_ART_SIDE) for row in rows])
        self._value = value

    def tint(self, color: int) -> None:
        widgets.set_color(self.obj, color)

    def show_pixels(self, rgb565: bytearray, width: int, height: int) -> None:
        self._empty(len(rgb565))
        if rgb565:
            self._pixels = rgb565  # LVGL holds a bare pointer to them.
            lv.canvas(self.obj).set_buffer(rgb565, width, height, lv.COLOR_FORMAT.RGB565)

    def _empty(self, bytes_to_come: int) -> None:
        self.hold("pixels", bytes_to_come)
        self.obj.clean()
        self._pixels = None

    def _show_icon(self, name: str) -> None:
        checks.choice(name, "an icon", [each.lower() for each in look.icon_names()])
        self._empty(0)
        widgets.styled(lv.label(self.obj), text_font="icon_large").set_text(look.icon(name))

    def _show_art(self, rows: list[str]) -> None:
        scale = self._scale
        width, height = max([len(row) for row in rows] + [0]) * scale, len(rows) * scale
        self._empty(2 * width * height)
        if not width:
            return
        pixels = bytearray(2 * width * height)
        art = framebuf.FrameBuffer(pixels, width, height, framebuf.RGB565)
        art.fill(_rgb565(self._backdrop()))
        for y, row in enumerate(rows):
            for x, character in enumerate(row):
                if character in self._palette:
                    art.fill_rect(x * scale, y * scale, scale, scale, self._palette[character])
        self.show_pixels(pixels, width, height)

    def _backdrop(self) -> int:
        widget: Widget | None = self
        while widget and widget.bg is None:
            widget = widget.parent
        return widget.bg or 0 if widget else theme.BACKGROUND


class Chart(Widget):
    kind = "chart"

    def build(
        self,
        holder: lv.obj,
        values: object = (),
        kind: object = "line",
        min: object = None,
        max: Any = None,
    ) -> None:
        self._is_bars = checks.choice(kind, "kind", ("line", "bar")) == "bar"
        self._limits = [None if end is None else _plottable(end) for end in (min, max)]
        shape = {"height": CHART_HEIGHT, "radius": theme.RADIUS_CONTROL, "pad_all": theme.SPACE_6}
        lines = {"line_width": 1, "line_color": theme.BORDER, "pad_column": theme.THIN_BAR}
        chart = self.obj = widgets.bare(
            lv.chart(holder), shape | lines | {"bg_color": theme.SURFACE}
        )
        chart.remove_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
        widgets.styled(
            chart, lv.PART.ITEMS, line_width=_CHART_LINE, line_rounded=True, radius=theme.THIN_BAR
        )
        widgets.styled(chart, lv.PART.INDICATOR, width=0, height=0)
        chart.set_type(lv.chart.TYPE.BAR if self._is_bars else lv.chart.TYPE.LINE)
        chart.set_div_line_count(4, 0)
        chart.set_axis_range(lv.chart.AXIS.PRIMARY_Y, 0, CHART_STEPS)
        self._series = chart.add_series(lv.color_hex(theme.ACCENT), lv.chart.AXIS.PRIMARY_Y)
        self.bg = theme.SURFACE
        self.set_value(values)

    def set_value(self, value: object) -> None:
        values = [_plottable(each) for each in checks.sequence(value, "values", MAX_CHART_VALUES)]
        self._value = values
        self.obj.hide_series(self._series, not values)
        if not values:
            return
        low, high = self._limits
        if low is None:
            low = min(values + [0] if self._is_bars else values)
        span = (max(values) if high is None else high) - low
        self.obj.set_point_count(len(values))
        for index, each in enumerate(values):
            share = max(0, min(1, (each - low) / span)) if span > 0 else 0 if self._is_bars else 0.5
            self.obj.set_series_value_by_id(self._series, index, round(share * CHART_STEPS))
        self.obj.refresh()

    def tint(self, color: int) -> None:
        self.obj.set_series_color(self._series, lv.color_hex(color))


def _plottable(value: object) -> float:
    return checks.number(value, "a value", -MAX_CHART_VALUE, MAX_CHART_VALUE)


def _rgb565(color: int) -> int:
    return (color >> 8 & 0xF800) | (color >> 5 & 0x07E0) | (color >> 3 & 0x001F)
