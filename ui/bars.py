"""The status bar at the top of the screen, and the home bar at the bottom."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system.text import one_line
from ui import icons, theme, widgets
from ui.battery import BatteryGauge

if TYPE_CHECKING:
    from ui.touch import Touch

STATUS_BAR_HEIGHT = 64
HOME_BAR_HEIGHT = 56
BARS_HEIGHT = STATUS_BAR_HEIGHT + HOME_BAR_HEIGHT
MAX_STATUS_BYTES = 200
_KEPT_WIDTH = 460  # So that no app's title can push the HOST pill or the clock off the screen.
_PILL_PAD = 14
_BUTTON_WIDTH = 160
_HANDLE = {"width": 200, "height": theme.SPACE_2}

_WIFI_COLORS = {"online": theme.TEXT, "connecting": theme.WARNING, "failed": theme.DANGER}


class StatusBar:
    def __init__(self, parent: lv.obj, width: int) -> None:
        self.status = ""
        self._activity = ""
        self._time = ""
        bar = widgets.row(
            parent, height=STATUS_BAR_HEIGHT, pad_hor=theme.SPACE_9, pad_top=theme.SPACE_2
        )
        shape = {"height": theme.line_height("small"), "max_width": width - _KEPT_WIDTH}
        self._title = widgets.label(bar, "", "small", theme.MUTED, **shape)
        self._title.set_long_mode(lv.label.LONG_MODE.DOTS)
        self._note = widgets.line(bar, "", "small", flex_grow=1, text_align=lv.TEXT_ALIGN.RIGHT)
        pill = {"bg_color": theme.WARNING, "radius": lv.RADIUS_CIRCLE, "pad_hor": _PILL_PAD}
        self._host = widgets.label(bar, "HOST", "small", theme.BACKGROUND, **pill)
        self.set_host(None)
        self._wifi = widgets.label(bar, "", "icon", pad_bottom=theme.SPACE_1)
        self.battery = BatteryGauge(bar)
        self._clock = widgets.label(bar, "", "small")

    def set_title(self, title: str) -> None:
        self._title.set_text(title)

    def set_status(self, text: str) -> None:
        """A host's line of text. It shows while the agent has no activity to report."""
        self.status = widgets.printable(one_line(text, MAX_STATUS_BYTES))
        self._show_note()

    def set_activity(self, text: str) -> None:
        if text != self._activity:
            self._activity = text
            self._show_note()

    def set_host(self, label: str | None) -> None:
        """The pill that says a computer is in control, or with None that none is."""
        self._host_label = widgets.printable(label or "")
        widgets.show(self._host, label is not None)
        self._show_note()

    def set_wifi(self, state: str) -> None:
        self._wifi.set_text(icons.WIFI if state in ("online", "connecting") else icons.WIFI_OFF)
        widgets.set_color(self._wifi, _WIFI_COLORS.get(state, theme.MUTED))

    def set_time(self, text: str) -> None:
        if text != self._time:
            self._time = text
            self._clock.set_text(text)

    def _show_note(self) -> None:
        self._note.set_text(self._activity or self.status or self._host_label)
        widgets.set_color(self._note, theme.WARNING if self._activity else theme.ACCENT)


class HomeBar:
    """The bottom bar. A tap or a swipe goes home, unless `on_hold` took it as a long press."""

    def __init__(self, parent: lv.obj, touch: "Touch", go_home: Callable[[], None]) -> None:
        self.on_hold: Callable[[], bool] = lambda: False
        self._touch = touch
        self._button: lv.obj | None = None
        self._is_withheld = False
        bar = self._bar = widgets.centered(parent, height=HOME_BAR_HEIGHT)
        widgets.box(bar, radius=lv.RADIUS_CIRCLE, bg_color=theme.MUTED, **_HANDLE)
        bar.add_flag(lv.obj.FLAG.CLICKABLE)
        widgets.on(bar, lv.EVENT.CLICKED, go_home)
        widgets.on(bar, lv.EVENT.LONG_PRESSED, self._held)

    def set_shown(self, is_shown: bool) -> None:
        widgets.show(self._bar, is_shown)

    def set_button(self, icon: str, action: Callable[[], object] | None) -> None:
        """The one button, at its right end. With None it has none."""
        if action and not self._button:
            look = {"width": _BUTTON_WIDTH, "height": HOME_BAR_HEIGHT, "align": lv.ALIGN.RIGHT_MID}
            self._button = widgets.icon_button(self._bar, icon, action, theme.ACCENT, **look)
            self._button.add_flag(lv.obj.FLAG.FLOATING)
            self.withhold_button(self._is_withheld)
        elif self._button and not action:
            self._button.delete()
            self._button = None

    def withhold_button(self, is_withheld: bool) -> None:
        """For a page that has the same button of its own."""
        self._is_withheld = is_withheld
        if self._button:
            widgets.show(self._button, not is_withheld)

    def _held(self) -> None:
        if not self._touch.has_moved and self.on_hold():
            lv.indev_active().wait_release()
