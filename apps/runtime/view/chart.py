"""Charts of lines or bars, with their axes and their legend."""

from typing import TYPE_CHECKING, Any

import lvgl as lv

from apps.runtime import checks
from apps.runtime.view import look, scales
from apps.runtime.view.widget import Widget
from system.pacing import Pacer
from ui import theme, widgets

if TYPE_CHECKING:
    Point = tuple[int, float | None]  # Where it stands, from 0 to STEPS, and its value.

MAX_SERIES = 4
MAX_POINTS = 1500
MAX_BARS = 200
MAX_VALUE = 1e30
MAX_WORD_BYTES = 40
HEIGHT = 320
MIN_AXES_HEIGHT = 160  # A lower one is a sparkline.
STEPS = 10_000  # LVGL plots whole numbers.
_LEAST_POINTS = 300  # What a chart costs its app, however empty: its labels are widgets too.
_COLORS = (theme.ACCENT, theme.WARNING, theme.SUCCESS, theme.DANGER)
_YEAR_2000, _YEAR_2100 = 946_684_800, 4_102_444_800


class Chart(Widget):
    kind = "chart"

    def build(
        self,
        holder: lv.obj,
        values: object = (),
        kind: object = "line",
        min: object = None,
        max: Any = None,
        times: object = None,
        labels: object = None,
        names: object = (),
        colors: object = (),
        unit: object = "",
        axes: object = True,
    ) -> None:
        self._is_bars = checks.choice(kind, "kind", ("line", "bar")) == "bar"
        self._limits = [None if end is None else _plottable(end) for end in (min, max)]
        if None not in self._limits and max <= min:
            raise ValueError("max must be above min")
        self._names = _words(names, "names", MAX_SERIES)
        self._colors = [look.color(each) for each in checks.sequence(colors, "colors", MAX_SERIES)]
        self._colors += _COLORS[len(self._colors) :]
        self._unit, self._wants_axes = checks.text(unit, "unit", 12), bool(axes)
        shape = {"height": HEIGHT, "radius": theme.RADIUS_CONTROL, "pad_all": theme.SPACE_6}
        self.obj = widgets.box(holder, bg_color=theme.SURFACE, **shape)
        self.bg = theme.SURFACE
        self._points: list[list[Point]] = []
        self._first = [(values, times, labels)]

    async def plot_first(self) -> None:
        """Follows `build`, once it has its size. Only values that its budget counts are kept."""
        await self.plot(*self._first.pop())

    def set_size(self, width: object, height: object) -> None:
        super().set_size(width, height)
        self._draw()

    def tint(self, color: int) -> None:
        self._colors[0] = color
        self._draw()

    async def replot(self, values: object) -> None:
        await self.plot(values, None, self._labels)

    async def plot(self, values: object, times: object, labels: object) -> None:
        """The old lines show until the new ones are worked out."""
        most, pacer = MAX_BARS if self._is_bars else MAX_POINTS, Pacer()
        given = checks.sequence(values, "values", most)
        several = checks.sequence(given, "values", MAX_SERIES) if _is_nested(given) else [given]
        series = [checks.sequence(each, "a series", most) for each in several]
        ends = [end for each in series for end in _ends(scales.present(each))]
        await pacer.rest()
        count = max(len(each) for each in series)
        moments, words = _times(times or (), count), _words(labels or (), "labels", most)
        self.hold("points", max(_LEAST_POINTS, count * len(series)) + len(moments) + len(words))
        self._value, self._count, self._ends = given, count, ends
        self._times, self._labels, points = moments, words, []
        for each in series:
            await pacer.rest()
            points.append([(self._across(at), each[at]) for at in scales.worth_drawing(each)])
        await pacer.rest()
        self._points = points
        self._draw()

    def _draw(self) -> None:
        """Anew, as the axes follow the values."""
        if not self._points:
            return
        self.obj.clean()
        _, _, width, height = self.stage.box(self.obj)
        has_axes = self._wants_axes and height >= MIN_AXES_HEIGHT
        ticks = self._ticks(has_axes)
        frame = widgets.column(self.obj, height=widgets.FULL)
        if self._names:
            self._add_legend(frame)
        body = widgets.row(frame, flex_grow=1, height=0, pad_gap=theme.SPACE_3)
        side = widgets.column(body, width=widgets.FIT, height=widgets.FULL) if has_axes else None
        main = widgets.column(body, flex_grow=1, height=widgets.FULL)
        self._add_plot(main, ticks, theme.line_height("small") // 2 if side else 0)
        if side and self._ends:
            words = [(word + " " + self._unit).strip() for word in scales.value_words(ticks)]
            side.set_flex_align(lv.FLEX_ALIGN.SPACE_BETWEEN, lv.FLEX_ALIGN.END, lv.FLEX_ALIGN.END)
            for word in reversed(words[:: 1 if height >= 60 * len(words) else len(words) - 1]):
                widgets.label(side, word, "small", theme.MUTED)
            if self._times or self._labels:
                side.set_style_pad_bottom(theme.line_height("small"), 0)
                room = width - 2 * theme.SPACE_6 - theme.SPACE_3 - _widest(words)
                self._add_foot(main, room)

    def _ticks(self, is_rounded: bool) -> list[float]:
        low, high = self._limits
        ends = self._ends + [0] * (self._is_bars or not self._ends)
        ends += [end for end in self._limits if end is not None]
        least, most = min(ends) if low is None else low, max(ends) if high is None else high
        if not is_rounded and most > least:
            return [least + (most - least) * third / 3 for third in range(4)]
        return scales.value_ticks(least, most, low is not None, high is not None)

    def _add_legend(self, frame: lv.obj) -> None:
        legend = widgets.row(frame, pad_gap=theme.SPACE_2, pad_bottom=theme.SPACE_1)
        legend.set_flex_flow(lv.FLEX_FLOW.ROW_WRAP)
        for name, color in zip(self._names, self._colors):
            entry = widgets.row(legend, width=widgets.FIT, pad_gap=theme.SPACE_2)
            dot = {"width": theme.TRACK, "height": theme.TRACK, "radius": theme.RADIUS_SMALL}
            look.fill(widgets.box(entry, **dot), color)
            widgets.label(entry, name, "small", pad_right=theme.SPACE_SMALL)

    def _add_plot(self, main: lv.obj, ticks: list[float], margin: int) -> None:
        """`margin` lines its edges up with the middle of their labels."""
        inset = 0 if self._is_bars else theme.SPACE_1  # A bar would go on through the padding.
        holder = widgets.box(main, height=0, flex_grow=1, pad_ver=max(0, margin - inset))
        shape = {"width": widgets.FULL, "height": widgets.FULL, "pad_ver": inset}
        plot = widgets.bare(lv.chart(holder), shape | {"line_width": 1, "line_color": theme.BORDER})
        plot.remove_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
        plot.set_style_pad_column(min(theme.SPACE_SMALL, 150 // max(1, self._count)), 0)
        thickness = 5 if self._count <= 60 else 3
        widgets.styled(plot, lv.PART.ITEMS, line_width=thickness, line_rounded=True, radius=4)
        dot = theme.SPACE_3 if self._count == 1 else 0  # One point makes no line.
        widgets.styled(plot, lv.PART.INDICATOR, width=dot, height=dot, bg_color=theme.TEXT)
        plot.set_type(lv.chart.TYPE.BAR if self._is_bars else lv.chart.TYPE.SCATTER)
        plot.set_div_line_count(len(ticks), 0)
        for axis in (lv.chart.AXIS.PRIMARY_X, lv.chart.AXIS.PRIMARY_Y):
            plot.set_axis_range(axis, 0, STEPS)
        plot.set_point_count(max(2 - self._is_bars, max(len(each) for each in self._points)))
        low, scale = ticks[0], STEPS / (ticks[-1] - ticks[0])
        for points, color in zip(self._points, self._colors):
            line = plot.add_series(lv.color_hex(color), lv.chart.AXIS.PRIMARY_Y)
            for place, (x, value) in enumerate(points):
                if value is None:
                    continue
                y = round(max(0, min(STEPS, (value - low) * scale)))
                if self._is_bars:
                    plot.set_series_value_by_id(line, place, y)
                else:
                    plot.set_series_value_by_id2(line, place, x, y)

    def _across(self, index: int) -> int:
        """Where that point stands, from 0 to STEPS."""
        times = self._times
        if self._is_bars or self._count == 1:
            return (2 * index + 1) * STEPS // (2 * self._count)
        if times and times[-1] > times[0]:
            return (times[index] - times[0]) * STEPS // (times[-1] - times[0])
        return index * STEPS // (self._count - 1)

    def _add_foot(self, main: lv.obj, room: int) -> None:
        foot, times = widgets.box(main, height=theme.line_height("small")), self._times
        if self._labels:
            shown = self._labels[: self._count]
            every = -len(shown) // max(1, min(12, room // (_widest(shown[:24]) + theme.SPACE_3)))
            marks = [(self._across(index), shown[index]) for index in range(0, len(shown), -every)]
        else:
            offset_s, span = self.stage.clock.zone.offset_s(times[-1]), times[-1] - times[0]
            first = self._across(0)
            marks = [
                (first + (moment - times[0]) * (STEPS - 2 * first) // max(1, span), words)
                for moment, words in scales.time_ticks(
                    times[0], times[-1], offset_s, max(1, room // 110)
                )
            ]
        end = 0
        for across, words in marks:
            width = look.text_width(words, "small")
            left = max(0, min(room - width, across * room // STEPS - width // 2))
            if left >= end:
                widgets.label(foot, words, "small", theme.MUTED).set_x(left)
                end = left + width + theme.SPACE_2


def _is_nested(values: list[object]) -> bool:
    return bool(values) and isinstance(values[0], list)


def _plottable(value: object) -> float:
    return checks.number(value, "a value", -MAX_VALUE, MAX_VALUE)


def _ends(values: list[Any]) -> list[float]:
    """The least and the most. If those are numbers, then all are."""
    try:
        return [_plottable(min(values)), _plottable(max(values))] if values else []
    except TypeError:
        raise TypeError("a value must be a number, or None for a gap")


def _times(given: object, count: int) -> list[int]:
    times = checks.sequence(given, "times", MAX_POINTS)
    if times and len(times) != count:
        raise ValueError(f"there are {count} values, and {len(times)} times")
    earlier = _YEAR_2000
    for moment in times:
        if type(moment) is not int or not earlier <= moment <= _YEAR_2100:
            raise ValueError("times are whole seconds as time.time() gives them, oldest first")
        earlier = moment
    return times


def _words(given: object, what: str, most: int) -> list[str]:
    return [checks.text(each, what, MAX_WORD_BYTES) for each in checks.sequence(given, what, most)]


def _widest(words: list[str]) -> int:
    return max(look.text_width(word, "small") for word in words)
