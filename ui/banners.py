"""Notices under the status bar. They never take the focus, and the newest covers the others."""

from typing import Callable

import lvgl as lv

from system.text import one_line
from ui import icons, theme, widgets

MAX_BANNERS = 8
MAX_ERROR_BYTES = 400
MAX_DETAIL_BYTES = 120


class Banner:
    """One notice. With a `title`, `text` is cut to one line. It goes once it no longer `holds`."""

    def __init__(
        self,
        icon: str,
        color: int,
        text: str,
        title: str = "",
        on_tap: Callable[[], object] | None = None,
        holds: Callable[[], object] | None = None,
    ) -> None:
        self.icon = icon
        self.color = color
        self.text = one_line(text, MAX_DETAIL_BYTES if title else MAX_ERROR_BYTES)
        self.title = title
        self.on_tap = on_tap
        self.holds = holds


class Banners:
    def __init__(self, parent: lv.obj, wake: Callable[[], object]) -> None:
        self._wake = wake
        self._stack: list[tuple[object, Banner]] = []
        self._area = widgets.column(parent, pad_hor=theme.SPACE_5, pad_ver=theme.SPACE_2)
        self._index = self._area.get_index()
        self._is_floating = False
        self._taken_px = 0
        widgets.show(self._area, False)

    def set_floating(self, is_floating: bool) -> None:
        """For a page that cannot give up room: they cover the status bar and its margin instead."""
        area, self._is_floating = self._area, is_floating
        area.set_flag(lv.obj.FLAG.IGNORE_LAYOUT, is_floating)
        area.move_to_index(-1 if is_floating else self._index)
        area.set_style_pad_ver(0 if is_floating else theme.SPACE_2, 0)
        self._indent()
        self._draw()

    def keep_clear(self, px: int) -> None:
        """This much of the status bar's left end lies under something that they cannot cover."""
        self._taken_px = px
        self._indent()

    def _indent(self) -> None:
        is_beside = self._is_floating and self._taken_px
        self._area.set_style_pad_left(
            self._taken_px + theme.SPACE_3 if is_beside else theme.SPACE_5, 0
        )

    def error(
        self, text: str, key: object = "error", holds: Callable[[], object] | None = None
    ) -> None:
        self.show(key, Banner(icons.ALERT, theme.DANGER, text, holds=holds))

    def show(self, key: object, banner: Banner, needs_owner: bool = False) -> None:
        """Takes the place of any with the same key. If it `needs_owner`, it lights the screen."""
        self._stack = self._without(key)[1 - MAX_BANNERS :] + [(key, banner)]
        self._draw()
        if needs_owner:
            self._wake()

    def clear(self, key: object) -> None:
        rest = self._without(key)
        if len(rest) < len(self._stack):
            self._stack = rest
            self._draw()

    def prune(self) -> None:
        """Clears those that no longer hold. It is called when a turn or a conversation changes."""
        for key, banner in self._stack:
            if banner.holds and not banner.holds():
                self.clear(key)

    def _without(self, key: object) -> list[tuple[object, Banner]]:
        return [entry for entry in self._stack if entry[0] != key]

    def _draw(self) -> None:
        self._area.clean()
        widgets.show(self._area, self._stack)
        if not self._stack:
            return
        key, banner = self._stack[-1]

        def tapped() -> None:
            self.clear(key)
            if banner.on_tap:
                banner.on_tap()

        look = {"pad_all": theme.SPACE_2, "pad_left": theme.SPACE_6, "pad_gap": theme.SPACE_5}
        row = widgets.touchable(self._area, tapped, bg_color=theme.SURFACE, **look)
        widgets.outlined(row, banner.color)
        if self._is_floating:
            row.set_style_pad_ver(0, 0)
        widgets.label(row, banner.icon, "icon", banner.color)
        texts = widgets.column(row, flex_grow=1, pad_ver=theme.SPACE_2)
        if banner.title:
            widgets.line(texts, banner.title, "bold")
            widgets.line(texts, banner.text, "small", theme.MUTED)
        elif self._is_floating:
            words = widgets.label(texts, banner.text, "small", width=widgets.FULL)
            words.set_style_max_height(2 * theme.line_height("small"), 0)
            words.set_long_mode(lv.label.LONG_MODE.DOTS)
        else:
            widgets.paragraph(texts, banner.text, "small")
        widgets.icon_button(row, icons.CLOSE, lambda: self.clear(key), theme.MUTED)
