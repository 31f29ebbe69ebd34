"""The accented forms of each letter, and the strip that offers them on a long press."""

from typing import Callable

import lvgl as lv

from ui import layout, theme, widgets

# Each group is a key's character, and then its forms.
_FORMS = (
    " aàáâäãåæāăą cçćč dďđð eèéêëēėęě gğģ iìíîïīįı kķ lłľĺļ nñńňņ oòóôöõøœōő rřŕ sßśšşș tťțþ"
    " uùúûüūůűų yýÿ zžźż AÀÁÂÄÃÅÆĀĂĄ CÇĆČ DĎĐÐ EÈÉÊËĒĖĘĚ GĞĢ IÌÍÎÏĪĮİ KĶ LŁĽĹĻ NÑŃŇŅ OÒÓÔÖÕØŒŌŐ"
    " RŘŔ SŚŠŞȘ TŤȚÞ UÙÚÛÜŪŮŰŲ YÝŸ ZŽŹŻ .,?!:;'… "
)
_SPELT = {"æ": "ae", "œ": "oe", "ß": "ss", "þ": "th"}
_SLIDE_PX = theme.SPACE_5


def forms(character: str) -> str:
    at = _FORMS.find(" " + character)
    return "" if at < 0 else _FORMS[at + 2 : _FORMS.find(" ", at + 1)]


def plain(letter: str) -> str:
    """Without its accent."""
    at = _FORMS.find(letter) if "\xc0" <= letter < "\u0220" else -1
    return letter if at < 0 else _SPELT.get(letter) or _FORMS[_FORMS.rfind(" ", 0, at) + 1]


class Strip:
    """Stands over a held key. Slide to a form and let go, or let go and then tap one."""

    def __init__(
        self, screen: lv.obj, key: lv.obj, characters: str, choose: Callable[[str], object]
    ) -> None:
        held, count = layout.box_of(key), len(characters)
        self._characters = characters
        self._choose = choose
        self._held_at = _finger()
        self._lit: int | None = None
        self._step = min(held.w + theme.SPACE_2, theme.TOUCH_MIN, screen.get_width() // count)
        width = count * self._step
        self._left = max(0, min(held.center[0] - width // 2, screen.get_width() - width))
        self._bottom = held.bottom + held.h // 2  # A finger below this has given up.
        self.row = widgets.row(screen, bg_color=theme.BORDER, radius=theme.RADIUS_INSET, pad_gap=0)
        self.row.add_flag(lv.obj.FLAG.FLOATING)
        self.row.set_size(width, held.h)
        self.row.set_pos(self._left, held.y - held.h - theme.SPACE_1)
        for character in characters:
            self._add(character, held.h)

    def follow(self) -> None:
        """Lights the form over the finger that holds the key, once that has moved."""
        (x, y), lit = _finger(), None
        has_slid = max(abs(x - self._held_at[0]), abs(y - self._held_at[1])) > _SLIDE_PX
        if (has_slid or self._lit is not None) and y < self._bottom:
            lit = max(0, min((x - self._left) // self._step, len(self._characters) - 1))
        if lit != self._lit:
            self._lit = lit
            for index in range(len(self._characters)):
                self.row.get_child(index).set_state(lv.STATE.PRESSED, index == lit)

    def let_go(self) -> None:
        if self._lit is not None:
            self._choose(self._characters[self._lit])

    def _add(self, character: str, height: int) -> None:
        top = (height - theme.line_height("body")) // 2
        shape = {"flex_grow": 1, "height": widgets.FULL, "radius": theme.RADIUS_INSET}
        cell = widgets.label(
            self.row, character, pad_top=top, text_align=lv.TEXT_ALIGN.CENTER, **shape
        )
        widgets.styled(cell, lv.STATE.PRESSED, bg_color=theme.ACCENT, text_color=theme.BACKGROUND)
        widgets.on_tap(cell, lambda: self._choose(character))


def _finger() -> tuple[int, int]:
    point = lv.point_t()
    lv.indev_active().get_point(point)
    return point.x, point.y
