"""The on-screen keyboard: its layers, and where what is typed goes."""

import asyncio
from typing import TYPE_CHECKING, Callable, Iterator, Protocol

import lvgl as lv

from ui import icons, theme, widgets
from ui.keys import MARGIN, Keys

if TYPE_CHECKING:
    from ui.accents import Strip
    from ui.pinyin.bar import CandidateBar, Editable

    class Typeable(Protocol):
        """What a keyboard types into: the Field of ui/field.py."""

        enter: str
        frame: lv.obj

        @property
        def editable(self) -> Editable | None: ...
        def insert(self, text: str) -> None: ...
        def press(self, key: str) -> None: ...
        def set_focused(self, is_focused: bool) -> None: ...


# Rows of 10, 9 and 7 keys, and the one beside the space bar.
LAYERS = {
    "letters": "qwertyuiopasdfghjklzxcvbnm.",
    "capitals": "QWERTYUIOPASDFGHJKLZXCVBNM.",
    "digits": "1234567890-/:;()$&@_,?!'\"#.",
    "symbols": "[]{}<>%^*+=\\|~`€£¥°·…–¿¡§×.",
    "accents": "àáâäãåæçèéêëìíîïñòóôöøùúüß.",
    "capital accents": "ÀÁÂÄÃÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÖØÙÚÜŒ.",
}
_SHIFTED = {"letters": "capitals", "digits": "symbols", "accents": "capital accents"}
_TALL_KEY, _LOW_KEY = 100, 72  # In portrait, and in landscape.


class OnScreenKeyboard:
    """It stands below `stage`, fits itself to the screen, and keeps its field in view."""

    def __init__(self, screen: lv.obj, stage: lv.obj) -> None:
        self._screen = screen
        self._field: Typeable | None = None
        self._layer = "letters"
        self._shift = 0  # 1 for the next character, 2 until it is pressed again.
        self.wants_pinyin = False
        self.on_pinyin: Callable[[bool], object] = lambda is_wanted: None
        self._bar: CandidateBar | None = None
        self._strip: Strip | None = None
        self._held: lv.obj | None = None  # The key that opened the strip, until it is let go.
        self._frame = widgets.column(screen, bg_color=theme.SURFACE)
        self._panel = widgets.box(self._frame)
        self._size = 0, 0
        self.unbuilt: Iterator[None] = iter(())  # Each step makes a key. `show` takes the rest.
        widgets.show(self._frame, False)
        widgets.on(self._panel, lv.EVENT.PRESSING, self._follow_finger)
        widgets.on(stage, lv.EVENT.SIZE_CHANGED, self._note_resize)
        self._fit()

    @property
    def is_shown(self) -> bool:
        return self._field is not None

    @property
    def height(self) -> int:
        """Without the candidates of pinyin."""
        is_wide = self._screen.get_width() > self._screen.get_height()
        return 4 * (_LOW_KEY if is_wide else _TALL_KEY) + 2 * MARGIN

    def show(self, field: Typeable) -> None:
        self._fit()
        for _ in self.unbuilt:
            pass
        self._field = field
        widgets.set_text(self._keys.named["Enter"], field.enter)
        if self.wants_pinyin:
            self._arrange_pinyin()
        if self._layer != "letters" or self._shift or self.wants_pinyin:
            self._choose("letters")
        widgets.show(self._frame)

    def hide(self) -> None:
        self._field = None
        self._close_strip()
        widgets.show(self._frame, False)

    def tapped(self, index: int) -> None:
        held, self._held = self._held, None
        if held and self._strip:
            held.remove_flag(lv.obj.FLAG.EVENT_BUBBLE)
            self._strip.let_go()
        else:
            self._insert(self._characters()[index])

    def held(self, index: int) -> None:
        from ui import accents

        if forms := accents.forms(self._characters()[index]):
            self._close_strip()
            self._held = self._keys.characters[index]
            self._held.add_flag(lv.obj.FLAG.EVENT_BUBBLE)  # So that the panel sees the slide.
            self._strip = accents.Strip(self._screen, self._held, forms, self._insert)

    def command(self, name: str) -> None:
        self._close_strip()
        if name == "hide":
            self.hide()
        elif name == "space":
            self._insert(" ")
        elif name == "shift":
            step = 2 if self._layer == "digits" else 1
            self._choose(self._layer, 0 if self._shift == 2 else self._shift + step)
        elif name == "pinyin":
            self.wants_pinyin = not self._bar
            self._arrange_pinyin()
            self._choose("letters")
            self.on_pinyin(self.wants_pinyin)
        elif name in LAYERS:
            self._choose("letters" if self._layer == name else name)
        elif self._field:
            (self._bar or self._field).press(name)

    def _fit(self) -> bool:
        """True if the screen's size is new, so that the keys are to be made anew."""
        size = self._screen.get_width(), self.height
        if size == self._size:
            return False
        for _ in self.unbuilt:  # A page may still be taking its steps.
            pass
        self._size, self._layer, self._shift = size, "letters", 0
        self._close_strip()
        self._drop_bar()
        self._panel.clean()
        self._panel.set_height(self.height)
        self._key_height = (self.height - 2 * MARGIN) // 4
        self._keys = Keys(self._panel, size[0], self._key_height, self)
        self.unbuilt = self._keys.build(LAYERS["letters"])
        return True

    def _note_resize(self) -> None:
        if self._field:
            asyncio.create_task(self._follow_resize())  # LVGL is in the midst of a layout.

    async def _follow_resize(self) -> None:
        """After a banner, the candidates or a turn of the device have taken room."""
        if field := self._field:
            if self._fit():
                self.show(field)
            self._screen.update_layout()
            field.frame.scroll_to_view_recursive(False)

    def _arrange_pinyin(self) -> None:
        field = self._field.editable if self._field else None
        if not (field and self.wants_pinyin):
            self._drop_bar()
        elif self._bar:
            self._bar.attach(field)
        else:
            from ui.pinyin.bar import CandidateBar

            height = min(self._key_height, theme.TOUCH_MIN)
            self._bar = CandidateBar(self._frame, field, self._size[0], height)

    def _drop_bar(self) -> None:
        if self._bar:
            self._bar.row.delete()
            self._bar = None

    def _follow_finger(self) -> None:
        if self._strip:
            self._strip.follow()

    def _close_strip(self) -> None:
        if self._strip:
            self._strip.row.delete()
            self._strip = self._held = None

    def _characters(self) -> str:
        layer = LAYERS[_SHIFTED[self._layer] if self._shift else self._layer]
        return layer[:-1] + "。" if self._bar and self._layer == "letters" else layer

    def _insert(self, character: str) -> None:
        self._close_strip()
        if self._field:
            (self._bar or self._field).insert(character)
        if self._shift == 1:
            self._choose(self._layer)

    def _choose(self, layer: str, shift: int = 0) -> None:
        self._layer, self._shift = layer, shift
        for key, character in zip(self._keys.characters, self._characters()):
            key.set_text(character)
        named = self._keys.named
        named["shift"].set_text(icons.SHIFT_LOCK if shift == 2 else icons.SHIFT)
        widgets.set_color(named["shift"], theme.WARNING if shift else theme.TEXT)
        widgets.set_color(named["pinyin"], theme.WARNING if self._bar else theme.TEXT)
        named["digits"].set_text("abc" if layer == "digits" else "123")
        named["accents"].set_text("abc" if layer == "accents" else "àé")
