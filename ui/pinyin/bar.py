"""The row of candidates over the keys. The letters stand in the field until one replaces them."""

from typing import TYPE_CHECKING, Protocol

import lvgl as lv

from ui import icons, theme, widgets
from ui.pinyin import dictionary
from ui.pinyin.converter import Converter

if TYPE_CHECKING:

    class Editable(Protocol):
        """A field whose text may be read, and its letters replaced."""

        @property
        def before_cursor(self) -> str: ...
        def replace_before_cursor(self, count: int, text: str) -> None: ...
        def insert(self, text: str) -> None: ...
        def press(self, key: str) -> None: ...


MAX_LETTERS = 40
MARKS = "，。？！、：；“”（）《》"  # Offered while there are no letters.
_CHARACTER_PX = 28
_PAD = (theme.TOUCH_MIN - _CHARACTER_PX) // 2


class CandidateBar:
    def __init__(self, parent: lv.obj, field: Editable, width: int, height: int) -> None:
        self._field = field
        self._room = width - theme.TOUCH_MIN  # Beside the arrow that leads on.
        self._height = height
        self._converter = Converter()
        self._letters = ""
        self._candidates: list[tuple[tuple[int, ...], int]] = []
        self._pages = [0]  # The first candidate of each page, up to the one that shows.
        self._next_page = 0
        self._cells: list[lv.obj] = []
        self.row = widgets.row(parent, height=height, pad_gap=0)
        self.row.move_to_index(0)
        arrow = {"height": height, "radius": theme.RADIUS_INSET}
        self._back = widgets.icon_button(self.row, icons.BACK, self._turn_back, **arrow)
        self._list = widgets.row(self.row, flex_grow=1, pad_gap=0)
        self._more = widgets.icon_button(self.row, icons.FORWARD, self._turn_on, **arrow)
        self._draw()

    def attach(self, field: Editable) -> None:
        """Any letters stay as they were typed."""
        self._field = field
        if self._letters:
            self._set("")

    def insert(self, character: str) -> None:
        self._check()
        if "a" <= character <= "z":
            if len(self._letters) < MAX_LETTERS:
                self._field.insert(character)
                self._set(self._letters + character)
            return
        is_accepting = character == " " and bool(self._candidates)
        if self._candidates:
            self._choose(0)
        elif self._letters:
            self._set("")
        if not is_accepting:
            self._field.insert(character)

    def press(self, key: str) -> None:
        """Enter keeps the letters, as for an English word, and sends nothing."""
        self._check()
        if self._letters and key == "Enter":
            self._set("")
            return
        letters = self._letters
        self._field.press(key)
        if letters:
            self._set(letters[:-1])

    def _check(self) -> None:
        """A real keyboard, the page or the field's limit may have changed the text."""
        if self._letters and not self._field.before_cursor.endswith(self._letters):
            self._set("")

    def _choose(self, index: int) -> None:
        readings, used = self._candidates[index]
        rest = self._letters[used:]
        self._field.replace_before_cursor(len(self._letters), dictionary.text(readings) + rest)
        self._set(rest)

    def _tapped(self, cell: int) -> None:
        index, was_spelling = self._pages[-1] + cell, bool(self._letters)
        self._check()
        if self._letters:
            self._choose(index)
        elif not was_spelling:
            self._field.insert(MARKS[index])

    def _set(self, letters: str) -> None:
        self._letters, self._pages = letters, [0]
        self._candidates = self._converter.candidates(letters)
        self._draw()

    def _turn_on(self) -> None:
        self._pages.append(self._next_page)
        self._draw()

    def _turn_back(self) -> None:
        self._pages.pop()
        self._draw()

    def _draw(self) -> None:
        first = self._pages[-1]
        count = len(self._candidates if self._letters else MARKS)
        room, shown = self._room - (theme.TOUCH_MIN if first else 0), 0
        for index in range(first, count):
            text = dictionary.text(self._candidates[index][0]) if self._letters else MARKS[index]
            room -= len(text) * _CHARACTER_PX + 2 * _PAD
            if room < 0 and shown:
                break
            if shown == len(self._cells):
                self._add_cell()
            widgets.set_text(self._cells[shown], text)
            shown += 1
        for index, cell in enumerate(self._cells):
            widgets.show(cell, index < shown)
        self._cells[0].set_state(lv.STATE.CHECKED, bool(self._letters) and not first)
        self._next_page = first + shown
        widgets.show(self._back, first)
        widgets.show(self._more, self._next_page < count)

    def _add_cell(self) -> None:
        index = len(self._cells)
        top = (self._height - theme.line_height("body")) // 2
        shape = {"height": self._height, "min_width": theme.TOUCH_MIN, "radius": theme.RADIUS_INSET}
        cell = widgets.label(self._list, "", "body", theme.TEXT, pad_top=top, pad_hor=_PAD, **shape)
        widgets.styled(cell, lv.STATE.CHECKED, text_color=theme.ACCENT)  # What space would take.
        widgets.styled(cell, lv.STATE.PRESSED, bg_color=theme.BORDER)
        widgets.on_tap(cell, lambda: self._tapped(index))
        self._cells.append(cell)
