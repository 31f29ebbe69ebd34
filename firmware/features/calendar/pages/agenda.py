"""The Calendar app: a week of events at a time."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from firmware.features.calendar import Opener, days, wording
from firmware.features.calendar.declared import CALENDARS_CHANGED
from system.events import CLOCK_SET
from system.pacing import Pacer
from ui import icons, theme, widgets

if TYPE_CHECKING:
    import asyncio

    from firmware.features.calendar.calendars import Calendars
    from firmware.features.calendar.event import Occurrence
    from firmware.parts import Parts
    from ui.page import Page

DAYS = 7
MAX_ROWS = 70
_PAGES = "firmware.features.calendar.pages."
_TIME_WIDTH = 130
_ABOUT = "Add one by its address, from Google, iCloud, Outlook or your own server."


def build(page: Page, parts: Parts) -> None:
    Agenda(page, parts.feature(Opener).open())


class Agenda:
    def __init__(self, page: Page, calendars: Calendars) -> None:
        self._page = page
        self._calendars = calendars
        self._weeks = 0  # From today.
        self._today = 0
        self._drawing: asyncio.Task[None] | None = None
        self._body = page.layout("Calendar")
        widgets.icon_button(page.header, icons.SETTINGS, self._opener("listing"))
        self._footer = page.footer()
        widgets.icon_button(self._footer, icons.BACK, lambda: self._show(self._weeks - 1))
        widgets.button(self._footer, "Today", lambda: self._show(0), "secondary", flex_grow=1)
        widgets.icon_button(self._footer, icons.FORWARD, lambda: self._show(self._weeks + 1))
        self._show(0)
        page.after((CALENDARS_CHANGED, CLOCK_SET), lambda: self._show(self._weeks))
        page.every(60_000, self._follow_date)

    def _follow_date(self) -> None:
        if self._today != self._calendars.today:
            self._show(self._weeks)

    def _opener(self, module: str) -> Callable[[], None]:
        return self._page.opener(self._page.shell.build, _PAGES + module)

    def _show(self, weeks: int) -> None:
        calendars, body = self._calendars, self._body
        self._weeks, self._today = weeks, calendars.today
        if self._drawing:
            self._drawing.cancel()
        widgets.show(self._footer, calendars.all and calendars.clock.is_set)
        if not calendars.all:
            body.clean()
            area = widgets.empty_state(body, icons.CALENDAR, "No calendars", _ABOUT)
            widgets.button(area, "Add calendar", self._opener("form"))
        elif not calendars.clock.is_set:
            body.clean()
            widgets.empty_state(body, icons.CLOCK, "No date yet", "Wi-Fi sets the clock.")
        else:
            self._drawing = self._page.spawn(self._draw)

    async def _draw(self) -> None:
        calendars, body, pacer = self._calendars, self._body, Pacer()
        local, first = calendars.local, self._today + self._weeks * DAYS
        begin = local.midnight(first)
        found = await calendars.between(begin, local.midnight(first + DAYS), MAX_ROWS + 1)
        body.clean()
        body.scroll_to_y(0, False)
        for each in calendars.all:
            if each.record["problem"]:
                words = f"{each.name} is not up to date. {each.record['problem']}"
                widgets.paragraph(body, words, "small", theme.WARNING)
        rows = 0
        for day in range(first, first + DAYS):
            end = local.midnight(day + 1)
            on_day = [o for o in found if o.start < end and (o.end > begin or o.start == begin)]
            self._add_heading(day)
            card = widgets.card(body, pad_ver=theme.SPACE_5, pad_gap=theme.SPACE_5)
            for occurrence in on_day[: MAX_ROWS - rows]:
                self._add_row(card, occurrence, begin, end)
                await pacer.rest()
            rows, begin = rows + len(on_day), end
            if rows > MAX_ROWS:
                widgets.paragraph(card, "There is more. Ask in Chat.", "small", theme.WARNING)
                return
            if not on_day:
                widgets.paragraph(card, "Nothing planned", "small", theme.MUTED)

    def _add_heading(self, day: int) -> None:
        words, year = wording.date(day), days.date(day)[0]
        if 0 <= day - self._today < 2:
            words = f"{wording.relative(day, self._today)} · {words}"
        elif abs(day - self._today) > 180:
            words += f" {year}"
        widgets.caption(self._body, words)

    def _add_row(self, card: lv.obj, occurrence: Occurrence, begin: int, end: int) -> None:
        calendars, start, stop = self._calendars, occurrence.start, occurrence.end
        is_over = stop < calendars.clock.now()
        row = widgets.row(card, flex_cross_place=lv.FLEX_ALIGN.START)
        lead = wording.time(calendars.local, max(start, begin))
        until = "Until " + wording.time(calendars.local, stop) if start < stop <= end else ""
        if start <= begin and stop >= end:
            lead, until = "All day", ""
        if stop > end:
            until = "Until " + wording.date(calendars.local.day(stop - 1))
        widgets.label(
            row, lead, "bold", theme.MUTED if is_over else theme.ACCENT, width=_TIME_WIDTH
        )
        texts = widgets.column(row, flex_grow=1, pad_gap=theme.SPACE_HALF)
        widgets.paragraph(texts, occurrence.title, "body", theme.MUTED if is_over else theme.TEXT)
        details = until, occurrence.place, occurrence.calendar * (len(calendars.all) > 1)
        if any(details):
            widgets.paragraph(texts, " · ".join(filter(None, details)), "small", theme.MUTED)
