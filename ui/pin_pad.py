"""The keypad on which a PIN is typed. No digit is ever shown."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system import pin
from system.errors import explain
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from ui.page import Page

_KEY_WIDTH = 176
_ROW = {"flex_grow": 1, "max_height": 116}  # Lower keys are better than a row out of sight.
_DOT = theme.SPACE_6
_ROWS = ("123", "456", "789", ("Backspace", "0", "Enter"))
_ICONS = {"Backspace": icons.BACKSPACE, "Enter": icons.CHECK}
_COUNTDOWN_MS = 1000


class PinPad:
    """A question and a dot for each digit, then the keys in `frame`. A real keyboard types too."""

    editable = None

    enter = "Done"

    def __init__(self, page: Page, parent: lv.obj) -> None:
        self._digits = ""
        self._take: Callable[[str], object] | None = None
        self._is_counting_down = False
        look = {"flex_grow": 1, "pad_gap": theme.SPACE_SMALL, "pad_hor": theme.SPACE_SMALL}
        prompt = widgets.centered(parent, **look)
        self._question = widgets.paragraph(prompt, "", "heading")
        self._dots = widgets.row(prompt, height=theme.SPACE_12, flex_main_place=widgets.CENTER)
        two_lines = 2 * theme.line_height("small") + theme.LINE_GAP
        self._note = widgets.paragraph(prompt, "", "small", height=two_lines)
        self.frame = widgets.centered(
            parent, **(look | {"flex_grow": 3, "pad_hor": 0, "pad_top": theme.SPACE_SMALL})
        )
        for keys in _ROWS:
            row = widgets.row(self.frame, flex_main_place=widgets.CENTER, **_ROW)
            for key in keys:
                self._add_key(row, key)
        page.field = self
        page.every(_COUNTDOWN_MS, self._count_down)

    def ask(self, question: str, take: Callable[[str], object] | None, hint: str = "") -> None:
        """`take` gets the digits, and raises Failure to refuse them. With None, no key works."""
        self._take = take
        self._question.set_text(question)
        self._say(hint, theme.MUTED)
        self._show_wait()

    def insert(self, text: str) -> None:
        self._set_digits(self._digits + "".join(c for c in text if c.isdigit()))

    def press(self, key: str) -> None:
        if key == "Backspace":
            self._set_digits(self._digits[:-1])
        elif key == "Enter" and self._digits and self._take:
            digits = self._digits
            self._set_digits("")
            try:
                self._take(digits)
            except Exception as error:
                self._say(explain(error).message, theme.DANGER)
                self._show_wait()

    def set_focused(self, is_focused: bool) -> None:
        pass

    def _add_key(self, row: lv.obj, key: str) -> None:
        color = theme.PRIMARY if key == "Enter" else theme.SURFACE
        look = {"width": _KEY_WIDTH, "height": widgets.FULL, "flex_main_place": widgets.CENTER}
        act = self.press if key in _ICONS else self.insert
        button = widgets.touchable(row, lambda: act(key), bg_color=color, **look)
        widgets.label(button, _ICONS.get(key, key), "icon" if key in _ICONS else "title")

    def _set_digits(self, digits: str) -> None:
        self._digits = digits[: pin.MAX_DIGITS] if self._take else ""
        self._dots.clean()
        for _ in self._digits:
            widgets.box(
                self._dots, width=_DOT, height=_DOT, radius=lv.RADIUS_CIRCLE, bg_color=theme.TEXT
            )

    def _say(self, text: str, color: int) -> None:
        if widgets.set_text(self._note, text):
            widgets.set_color(self._note, color)

    def _show_wait(self) -> None:
        self._is_counting_down = bool(pin.wait_s())
        self._count_down()

    def _count_down(self) -> None:
        if self._is_counting_down:
            wait = pin.describe_wait()
            self._is_counting_down = bool(wait)
            self._say(wait and "Too many wrong PINs. " + wait, theme.DANGER)
