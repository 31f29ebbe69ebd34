"""The keyboard's keys, laid out for one size. Each is one label, and a layer only renames them."""

from typing import TYPE_CHECKING, Callable, Iterator, Protocol

import lvgl as lv

from ui import icons, theme, widgets

if TYPE_CHECKING:

    class Typist(Protocol):
        """What is told of the keys. A character's key is named by its place in the layer."""

        def tapped(self, index: int) -> None: ...
        def held(self, index: int) -> None: ...
        def command(self, name: str) -> None: ...


MARGIN = theme.SPACE_2  # Above and below the rows.
_RADIUS = 14
_INSET = theme.SPACE_1  # It takes touches too, so that none falls between two keys.


class Keys:
    """`characters` are the keys that type one, and `named` are the others."""

    def __init__(self, panel: lv.obj, width: int, key_height: int, typist: Typist) -> None:
        self.characters: list[lv.obj] = []
        self.named: dict[str, lv.obj] = {}
        self._panel = panel
        self._width = width
        self._key_width = (width - 2 * _INSET) // 10
        self._key_height = key_height
        self._typist = typist
        self._x = self._y = 0  # Where the next key goes.

    def build(self, layer: str) -> Iterator[None]:
        """Each step makes a key or a few."""
        key = self._key_width
        # Shares of a character's key, in hundredths. The space bar takes what is left of its row.
        wide, digits, enter = [key * share // 100 for share in (150, 115, 185)]
        for row, count in enumerate((10, 9)):
            self._start_row(row, count * key)
            yield from self._add_characters(layer, count)

        self._start_row(2, 7 * key + 2 * wide)
        self._add_named("shift", icons.SHIFT, wide, "icon")
        yield from self._add_characters(layer, 7)
        erase = self._add_named("Backspace", icons.BACKSPACE, wide, "icon")
        widgets.on(erase, lv.EVENT.LONG_PRESSED_REPEAT, lambda: self._typist.command("Backspace"))
        yield

        self._start_row(3, 10 * key)
        self._add_named("hide", icons.EXPAND, key, "icon")
        self._add_named("digits", "123", digits, "small")
        self._add_named("accents", "àé", key, "small")
        yield
        self._add_named("pinyin", "中", key, "small")
        self._add_named("space", "space", 6 * key - digits - enter, "small")
        yield from self._add_characters(layer, 1)
        widgets.styled(self._add_named("Enter", "", enter, "bold"), bg_color=theme.PRIMARY)

    def _start_row(self, row: int, width: int) -> None:
        self._x, self._y = (self._width - width) // 2, MARGIN + row * self._key_height

    def _add_characters(self, layer: str, count: int) -> Iterator[None]:
        for _ in range(count):
            self._add_character(len(self.characters), layer)
            yield

    def _add_character(self, index: int, layer: str) -> None:
        key = self._add(layer[index], lambda: self._typist.tapped(index), self._key_width, "body")
        widgets.on(key, lv.EVENT.LONG_PRESSED, lambda: self._typist.held(index))
        self.characters.append(key)

    def _add_named(self, name: str, text: str, width: int, font: str) -> lv.obj:
        self.named[name] = self._add(text, lambda: self._typist.command(name), width, font)
        return self.named[name]

    def _add(self, text: str, action: Callable[[], object], width: int, font: str) -> lv.obj:
        key = widgets.label(
            self._panel,
            text,
            font,
            width=width - 2 * _INSET,
            height=self._key_height - 2 * _INSET,
            pad_top=(self._key_height - theme.line_height(font)) // 2 - _INSET,
            text_align=lv.TEXT_ALIGN.CENTER,
            bg_color=theme.RAISED,
            radius=_RADIUS,
        )
        key.set_pos(self._x + _INSET, self._y + _INSET)
        self._x += width
        key.set_ext_click_area(_INSET)
        widgets.styled(key, lv.STATE.PRESSED, bg_color=theme.ACCENT, text_color=theme.BACKGROUND)
        key.add_flag(lv.obj.FLAG.CLICKABLE)
        key.remove_flag(lv.obj.FLAG.SCROLLABLE)
        widgets.on(key, lv.EVENT.CLICKED, action)  # A thumb that rolls off the key still types.
        return key
