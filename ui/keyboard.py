"""The on-screen keyboard. Each key is one label, and a change of layer only renames them."""

from typing import TYPE_CHECKING, Callable, Protocol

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
_KEY_RADIUS = 18
_KEY_INSET = theme.SPACE_1  # Drawn in the keyboard's colour, so no touch falls between two keys.
HEIGHT = 4 * _KEY_HEIGHT + 2 * theme.SPACE_2


class OnScreenKeyboard:
    def __init__(self, parent: lv.obj, width: int) -> None:
        self._key_width = (width - 2 * _KEY_INSET) // 10
        self._field: Typeable | None = None
        self._layer = "letters"
        self._shift = 0  # 1 for the next character, 2 until it is pressed again.
        self._keys: list[lv.obj] = []
        self._panel = widgets.centered(parent, bg_color=theme.SURFACE, pad_ver=theme.SPACE_2)
        widgets.show(self._panel, False)

    @property
    def is_shown(self) -> bool:
        return self._field is not None

    def show(self, field: Typeable) -> None:
        if not self._keys:
            self._build()
        self._field = field
        self._enter.set_text(field.enter)
        self._choose("letters")
        widgets.show(self._panel)

    def hide(self) -> None:
        self._field = None
        widgets.show(self._panel, False)

    def _build(self) -> None:
        key = self._key_width
        # Shares of a character's key, in hundredths. The space bar takes what is left of its row.
        wide, small, digits, enter = [key * share // 100 for share in (150, 113, 127, 198)]
        space = 9 * key - 2 * small - digits - enter
        rows = [widgets.row(self._panel, width=widgets.FIT, pad_gap=0) for _ in range(4)]
        self._shift_key = self._key(rows[2], "", self._next_shift, wide, "icon")
        for row, count in zip(rows, (10, 9, 7)):
            for _ in range(count):
                self._keys.append(self._character_key(row, len(self._keys)))
        erase = self._key(rows[2], icons.BACKSPACE, lambda: self._press("Backspace"), wide, "icon")
        widgets.on(erase, lv.EVENT.LONG_PRESSED_REPEAT, lambda: self._press("Backspace"))

        self._key(rows[3], icons.EXPAND, self.hide, small, "icon")
        self._digits_key = self._key(rows[3], "", lambda: self._toggle("digits"), digits, "small")
        self._accents_key = self._key(rows[3], "", lambda: self._toggle("accents"), small, "small")
        self._key(rows[3], "space", lambda: self._insert(" "), space, "small")
        self._key(rows[3], ".", lambda: self._insert("."), key, "body")
        self._enter = self._key(rows[3], "", lambda: self._press("Enter"), enter, "bold")
        widgets.styled(self._enter, bg_color=theme.PRIMARY)

    def _character_key(self, row: lv.obj, index: int) -> lv.obj:
        def action() -> None:
            self._insert(self._characters()[index])

        return self._key(row, "", action, self._key_width, "body")

    def _key(
        self, row: lv.obj, text: str, action: Callable[[], object], width: int, font: str
    ) -> lv.obj:
        key = widgets.label(
            row,
            text,
            font,
            width=width,
            height=_KEY_HEIGHT,
            pad_top=(_KEY_HEIGHT - theme.line_height(font)) // 2 - _KEY_INSET,
            bg_color=theme.RAISED,
            border_color=theme.SURFACE,
            border_width=_KEY_INSET,
            radius=_KEY_RADIUS,
        )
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
