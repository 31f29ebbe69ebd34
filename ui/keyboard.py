"""The on-screen keyboard. Each key is one label, and a change of layer only renames them."""

from typing import TYPE_CHECKING, Callable, Iterator, Protocol

import lvgl as lv

from ui import icons, theme, widgets

if TYPE_CHECKING:

    class Typeable(Protocol):
        """What a keyboard types into: the Field of ui/field.py."""

        enter: str
        frame: lv.obj

        def insert(self, text: str) -> None: ...
        def press(self, key: str) -> None: ...
        def set_focused(self, is_focused: bool) -> None: ...


# Rows of 10, 9 and 7 keys.
LAYERS = {
    "letters": "qwertyuiopasdfghjklzxcvbnm",
    "capitals": "QWERTYUIOPASDFGHJKLZXCVBNM",
    "digits": "1234567890-/:;()$&@_,?!'\"#",
    "symbols": "[]{}<>%^*+=\\|~`€£¥°·…–¿¡§×",
    "accents": "àáâäãåæçèéêëìíîïñòóôöøùúüß",
    "capital accents": "ÀÁÂÄÃÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÖØÙÚÜŒ",
}
_SHIFTED = {"letters": "capitals", "digits": "symbols", "accents": "capital accents"}

_KEY_HEIGHT = 100
_KEY_RADIUS = 14
_KEY_INSET = theme.SPACE_1  # It takes touches too, so that none falls between two keys.
HEIGHT = 4 * _KEY_HEIGHT + 2 * theme.SPACE_2


class OnScreenKeyboard:
    def __init__(self, parent: lv.obj, width: int) -> None:
        self._key_width = (width - 2 * _KEY_INSET) // 10
        self._field: Typeable | None = None
        self._layer = "letters"
        self._shift = 0  # 1 for the next character, 2 until it is pressed again.
        self._keys: list[lv.obj] = []
        self._panel = widgets.box(parent, bg_color=theme.SURFACE, height=HEIGHT)
        widgets.show(self._panel, False)
        self._width = width
        self._x = self._y = 0  # Where the next key goes.
        self.unbuilt = self._build()  # Each step makes a key. `show` takes those that are left.

    @property
    def is_shown(self) -> bool:
        return self._field is not None

    def show(self, field: Typeable) -> None:
        for _ in self.unbuilt:
            pass
        self._field = field
        widgets.set_text(self._enter, field.enter)
        if self._layer != "letters" or self._shift:
            self._choose("letters")
        widgets.show(self._panel)

    def hide(self) -> None:
        self._field = None
        widgets.show(self._panel, False)

    def _build(self) -> Iterator[None]:
        key = self._key_width
        # Shares of a character's key, in hundredths. The space bar takes what is left of its row.
        wide, small, digits, enter = [key * share // 100 for share in (150, 113, 127, 198)]
        space = 9 * key - 2 * small - digits - enter
        for row, count in enumerate((10, 9)):
            self._start_row(row, count * key)
            yield from self._character_keys(count)

        self._start_row(2, 7 * key + 2 * wide)
        self._shift_key = self._key(icons.SHIFT, self._next_shift, wide, "icon")
        yield from self._character_keys(7)
        erase = self._key(icons.BACKSPACE, lambda: self._press("Backspace"), wide, "icon")
        widgets.on(erase, lv.EVENT.LONG_PRESSED_REPEAT, lambda: self._press("Backspace"))
        yield

        self._start_row(3, 10 * key)
        self._key(icons.EXPAND, self.hide, small, "icon")
        self._digits_key = self._key("123", lambda: self._toggle("digits"), digits, "small")
        self._accents_key = self._key("àé", lambda: self._toggle("accents"), small, "small")
        yield
        self._key("space", lambda: self._insert(" "), space, "small")
        self._key(".", lambda: self._insert("."), key, "body")
        self._enter = self._key("", lambda: self._press("Enter"), enter, "bold")
        widgets.styled(self._enter, bg_color=theme.PRIMARY)

    def _start_row(self, row: int, width: int) -> None:
        self._x, self._y = (self._width - width) // 2, theme.SPACE_2 + row * _KEY_HEIGHT

    def _character_keys(self, count: int) -> Iterator[None]:
        for _ in range(count):
            self._keys.append(self._character_key(len(self._keys)))
            yield

    def _character_key(self, index: int) -> lv.obj:
        def action() -> None:
            self._insert(self._characters()[index])

        return self._key(self._characters()[index], action, self._key_width, "body")

    def _key(self, text: str, action: Callable[[], object], width: int, font: str) -> lv.obj:
        key = widgets.label(
            self._panel,
            text,
            font,
            width=width - 2 * _KEY_INSET,
            height=_KEY_HEIGHT - 2 * _KEY_INSET,
            pad_top=(_KEY_HEIGHT - theme.line_height(font)) // 2 - _KEY_INSET,
            text_align=lv.TEXT_ALIGN.CENTER,
            bg_color=theme.RAISED,
            radius=_KEY_RADIUS,
        )
        key.set_pos(self._x + _KEY_INSET, self._y + _KEY_INSET)
        self._x += width
        key.set_ext_click_area(_KEY_INSET)
        widgets.styled(key, lv.STATE.PRESSED, bg_color=theme.ACCENT, text_color=theme.BACKGROUND)
        key.add_flag(lv.obj.FLAG.CLICKABLE)
        key.remove_flag(lv.obj.FLAG.SCROLLABLE)
        widgets.on(key, lv.EVENT.CLICKED, action)  # A thumb that rolls off the key still types.
        return key

    def _characters(self) -> str:
        return LAYERS[_SHIFTED[self._layer] if self._shift else self._layer]

    def _insert(self, character: str) -> None:
        if self._field:
            self._field.insert(character)
        if self._shift == 1:
            self._choose(self._layer)

    def _press(self, key: str) -> None:
        if self._field:
            self._field.press(key)

    def _toggle(self, layer: str) -> None:
        self._choose("letters" if self._layer == layer else layer)

    def _next_shift(self) -> None:
        step = 2 if self._layer == "digits" else 1
        self._choose(self._layer, 0 if self._shift == 2 else self._shift + step)

    def _choose(self, layer: str, shift: int = 0) -> None:
        self._layer, self._shift = layer, shift
        for key, character in zip(self._keys, self._characters()):
            key.set_text(character)
        self._shift_key.set_text(icons.SHIFT_LOCK if shift == 2 else icons.SHIFT)
        widgets.set_color(self._shift_key, theme.WARNING if shift else theme.TEXT)
        self._digits_key.set_text("abc" if layer == "digits" else "123")
        self._accents_key.set_text("abc" if layer == "accents" else "àé")
