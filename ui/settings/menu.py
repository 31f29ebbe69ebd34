"""The list of settings, made of the rows that the core and the features have added."""

from typing import TYPE_CHECKING, Callable, Iterator

import lvgl as lv

from system.events import SETTINGS_CHANGED
from ui import frames, icons, theme, widgets

if TYPE_CHECKING:
    from ui.frames import SettingsRow
    from ui.page import Page
    from ui.parts import ScreenParts

_ICON_WIDTH = 60
_TITLE_X = theme.SPACE_LARGE + _ICON_WIDTH + theme.SPACE_2
_ROW = {
    "height": theme.TOUCH_MIN,
    "pad_left": theme.SPACE_LARGE,
    "pad_right": theme.SPACE_SMALL,
    "pad_gap": theme.SPACE_2,
}


def build(page: Page, parts: ScreenParts) -> None:
    Menu(page, parts)


class Menu:
    """Its first frame has the first group. The rest follow, and then the summaries' imports."""

    def __init__(self, page: Page, parts: ScreenParts) -> None:
        self._page = page
        self._parts = parts
        self._body = page.layout("Settings")
        self._values: list[tuple[lv.obj, str]] = []  # A row's label, and the module that fills it.
        self._summaries: list[tuple[lv.obj, Callable[[ScreenParts], str]]] = []
        for _ in self._add_group(frames.GROUPS[0]):
            pass
        page.fill(self._add_rest())
        page.after((SETTINGS_CHANGED,), self._refresh)
        page.on_return = self._refresh
        page.keep(lambda: self._body.scroll_to_y(0, False))

    def _add_rest(self) -> Iterator[None]:
        for heading in frames.GROUPS[1:]:
            yield from self._add_group(heading)
        self._body.invalidate()  # LVGL leaves a part of the scrollbar stale when a page grows.
        for value, name in self._values:
            module = frames.load(name)
            yield
            if hasattr(module, "summary"):
                self._summaries.append((value, module.summary))
                self._show(value, module.summary)
                self._page.after(getattr(module, "FOLLOWS", ()), self._refresh)

    def _add_group(self, heading: str) -> Iterator[None]:
        group = widgets.column(self._body, pad_gap=theme.SPACE_2)
        widgets.caption(group, heading)
        card = widgets.card(group, radius=theme.RADIUS_CONTROL, pad_all=0, pad_gap=0)
        for row in self._page.shell.rows:
            if row.group == heading:
                self._add_row(card, row)
                yield

    def _add_row(self, card: lv.obj, row: SettingsRow) -> None:
        page = self._page
        if card.get_child_count():
            rule = widgets.box(card, pad_left=_TITLE_X, pad_right=theme.SPACE_LARGE)
            widgets.box(rule, height=theme.HAIRLINE, bg_color=theme.RAISED)
        line = widgets.touchable(card, page.opener(page.shell.build, row.module), **_ROW)
        widgets.label(line, row.icon, "icon", theme.ACCENT, width=_ICON_WIDTH)
        widgets.label(line, row.title, pad_right=theme.SPACE_2)
        value = widgets.line(
            line, "", "small", theme.MUTED, flex_grow=1, text_align=lv.TEXT_ALIGN.RIGHT
        )
        widgets.label(line, icons.FORWARD, "icon", theme.MUTED)
        if row.has_summary:
            self._values.append((value, row.module))

    def _refresh(self) -> None:
        if self._page.is_in_front:
            for value, summary in self._summaries:
                self._show(value, summary)

    def _show(self, value: lv.obj, summary: Callable[[ScreenParts], str]) -> None:
        widgets.set_text(value, widgets.printable(summary(self._parts)))
