"""Settings, Calendars: each one's state, and the reminders."""

from typing import TYPE_CHECKING

from firmware.features.calendar import Opener
from firmware.features.calendar.declared import CALENDARS_CHANGED, REMINDER_MIN
from system.events import SETTINGS_CHANGED
from ui import icons, pickers, theme, widgets, wording
from ui.settings import store

if TYPE_CHECKING:
    from firmware.features.calendar.calendars import Calendar, Calendars
    from firmware.parts import Parts
    from system.settings import Settings
    from ui.page import Page

_ABOUT = "A long address is easier to paste in the Web UI, under Calendars."
_FORM = "firmware.features.calendar.pages.form"
_MINUTES = (0, 5, 10, 15, 30, 60)


def build(page: Page, parts: Parts) -> None:
    body, calendars = page.layout("Calendars"), parts.feature(Opener).open()

    def draw() -> None:
        body.clean()
        area = body
        if not calendars.all:
            area = widgets.empty_state(body, icons.CALENDAR, "No calendars", _ABOUT)
        for each in calendars.all:
            facts = each.describe()
            detail = facts["problem"] or f"{facts['origin']} · {_size(each)}"
            icon = icons.ALERT if facts["problem"] else icons.CALENDAR
            widgets.list_row(body, each.name, page.opener(_one, calendars, each), detail, icon)
        if calendars.all:
            lead = _lead(parts.settings[REMINDER_MIN])
            choose = page.opener(_reminder, parts.settings)
            widgets.list_row(body, "Default reminder", choose, lead, icons.BELL)
        widgets.button(area, "Add calendar", page.opener(page.shell.build, _FORM))

    draw()
    page.after((CALENDARS_CHANGED, SETTINGS_CHANGED), draw)


def _reminder(page: Page, settings: Settings) -> None:
    body = page.layout("Default reminder")
    widgets.caption(body, "For an event that has a time, and no reminder of its own.")
    for minutes in _MINUTES:
        store.option(page, body, settings, REMINDER_MIN, minutes, _lead(minutes))


def _one(page: Page, calendars: Calendars, calendar: Calendar) -> None:
    body = page.layout(calendar.name)

    def draw(is_busy: bool = False) -> None:
        if calendar not in calendars.all:
            page.close()
            return
        body.clean()
        facts, card = calendar.describe(), widgets.card(body)
        widgets.paragraph(card, facts["origin"])
        read = wording.when(calendars.clock, calendar.record["read_at"])
        widgets.paragraph(card, _size(calendar) + (read and " · " + read), "small", theme.MUTED)
        for words in filter(None, (facts["problem"], facts["remark"])):
            widgets.paragraph(card, words, "small", theme.WARNING)
        row = widgets.row(widgets.card(body, pad_ver=theme.SPACE_2))
        widgets.line(row, "Ring its reminders", flex_grow=1)
        rings = facts["rings"]
        pickers.switch(row, rings, lambda: calendars.change(calendar, {"rings": not rings}))
        label = "Reading it…" if is_busy else "Refresh now"
        widgets.button(body, label, lambda: is_busy or page.spawn(refresh), "secondary")

    async def refresh() -> None:
        draw(True)
        await calendars.refresh(calendar)
        draw()

    def ask() -> None:
        def remove() -> None:
            page.spawn(lambda: calendars.remove(calendar))

        words = "The device forgets its address and its events. The calendar itself stays."
        page.shell.dialog.confirm(f"Remove {calendar.name}?", words, "Keep", "Remove", remove)

    widgets.icon_button(page.header, icons.TRASH, ask, theme.DANGER)
    draw()
    page.after((CALENDARS_CHANGED,), draw)


def _size(calendar: Calendar) -> str:
    return wording.count(calendar.describe()["events"], "event")


def _lead(minutes: int) -> str:
    return wording.count(minutes, "minute") + " before" if minutes else "None"
