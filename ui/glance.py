"""The day at a glance: rows in large type on the home screen, which features supply."""

from typing import TYPE_CHECKING, Callable, Iterator

import lvgl as lv

from system.events import CLOCK_SET, SCREEN_LOCK
from ui import faults, theme, widgets

if TYPE_CHECKING:
    from system.clock import Clock
    from ui.page import Page

TIMERS, ALARM, APPOINTMENTS, LIST = range(4)  # The places of the cards, from the top.
_BESIDE_CHARS = 5  # A longer text stands below huge numerals.


class Row:
    """One line: an icon, a `lead` such as a time, and the text. A tap calls `action`.

    The icon and the lead are in `color`. With `is_huge` the lead is in the clock's numerals.
    """

    def __init__(
        self,
        text: str,
        action: Callable[[], object],
        lead: str = "",
        icon: str = "",
        color: int = theme.ACCENT,
        is_huge: bool = False,
    ) -> None:
        self.text = text
        self.action = action
        self.lead = lead
        self.look = icon, color, is_huge, bool(lead), is_huge and len(text) > _BESIDE_CHARS


class Card:
    """One feature's rows. It is hidden while there are none."""

    def __init__(self, parent: lv.obj, place: int, rows: Callable[[], list[Row]]) -> None:
        self.place = place
        self.period_s = 0
        self.asked_in: int | None = None  # The period in which it last got its rows.
        self._get_rows = rows
        self._rows: list[Row] = []
        self._labels: list[tuple[lv.obj | None, lv.obj]] = []
        self.box = widgets.card(parent, pad_all=theme.SPACE_2, pad_gap=0)
        widgets.show(self.box, False)

    def renew(self) -> None:
        before, self._rows = self._rows, self._get_rows()
        if [row.look for row in before] != [row.look for row in self._rows]:
            self.box.clean()
            self._labels = [self._draw(index) for index in range(len(self._rows))]
            widgets.show(self.box, self._rows)
            return
        for old, row, (lead, text) in zip(before, self._rows, self._labels):
            if lead and row.lead != old.lead:
                lead.set_text(row.lead)
            if row.text != old.text:
                text.set_text(widgets.printable(row.text))

    def _draw(self, index: int) -> tuple[lv.obj | None, lv.obj]:
        row = self._rows[index]
        icon, color, is_huge, _, is_stacked = row.look
        pad = (theme.TOUCH_MIN - theme.line_height("title") + 1) // 2
        shape = {"pad_hor": theme.SPACE_5, "pad_ver": theme.SPACE_2 if is_huge else pad}
        line = widgets.touchable(self.box, lambda: self._rows[index].action(), **shape)
        if is_stacked:
            line = widgets.column(line)
        if icon:
            widgets.label(line, icon, "icon", color)
        font = "numerals" if is_huge else "title"
        lead = widgets.label(line, row.lead, font, color) if row.lead else None
        return lead, widgets.line(line, row.text, "title", flex_grow=int(not is_stacked))


class Glance:
    """The cards. None is asked for its rows while it cannot be seen, as behind the lock."""

    def __init__(self, page: Page, parent: lv.obj, clock: Clock) -> None:
        self._page = page
        self._parent = parent
        self._clock = clock
        self._cards: list[Card] = []

    def add(
        self, place: int, rows: Callable[[], list[Row]], kinds: tuple[str, ...], period_s: int = 0
    ) -> Card:
        """`rows()` is asked after events of these kinds, and as each period of the clock begins."""

        def outdate() -> None:
            card.asked_in = None
            self.renew()

        card = Card(self._parent, place, rows)
        card.period_s = period_s
        card.box.move_to_index(len([each for each in self._cards if each.place <= place]))
        widgets.styled(card.box, margin_bottom=theme.SPACE_SMALL)
        self._cards.append(card)
        self._page.after(kinds + (CLOCK_SET, SCREEN_LOCK), outdate)
        self.renew()
        return card

    def renew(self) -> None:
        """Brings up to date the cards that are not."""
        shell = self._page.shell
        is_seen = self._page.is_in_front and not (shell.is_locked or shell.rest.is_asleep)
        if is_seen and any(card.asked_in != self._period(card) for card in self._cards):
            self._page.fill(self._renew())

    def _renew(self) -> Iterator[None]:
        for card in self._cards:
            if card.asked_in != self._period(card):
                card.asked_in = self._period(card)
                faults.guarded(card.renew)()
                yield

    def _period(self, card: Card) -> int:
        return card.period_s and self._clock.now() // card.period_s
