"""The owner's calendars: subscribed to, kept on the device, shown and reminded of."""

from typing import TYPE_CHECKING, Callable

from firmware.features.calendar import declared as declared

if TYPE_CHECKING:
    from firmware.features.calendar.calendars import Calendars
    from firmware.parts import Parts
    from tools_registry.commands import Command
    from tools_registry.tool import Group


class Opener:
    """Loads the calendars when they are first needed."""

    def __init__(self, start: Callable[[], Calendars]) -> None:
        self.opened: Calendars | None = None
        self._start = start

    def open(self) -> Calendars:
        self.opened = self.opened or self._start()
        return self.opened


def attach(parts: Parts) -> Opener:
    from system import files
    from system.events import BOOTED
    from ui import frames, icons, theme

    def start() -> Calendars:
        from firmware.features.calendar.calendars import Calendars
        from firmware.features.calendar.source import Sources

        return Calendars(Sources(parts.http, parts.card), parts.clock, parts.events)

    def serve() -> None:
        """Only from the first calendar on, so that a look at the empty agenda starts nothing."""
        from firmware.features.calendar.refresher import Refresher
        from firmware.features.calendar.reminders import Reminders
        from firmware.features.schedule.ringer import Ringer

        stop_waiting()
        calendars, events, ringer = opener.open(), parts.events, parts.feature(Ringer)
        refresher = Refresher(calendars, events, shell.banners.error)
        parts.serve("calendar refresh", refresher.run())
        parts.serve("calendar", Reminders(calendars, ringer, parts.settings, events).run())

    def group() -> Group:
        from firmware.features.calendar import tools

        return tools.group(opener.open, parts.settings, parts.audit)

    def commands() -> list[Command]:
        from firmware.features.calendar.commands import calendar_commands

        return calendar_commands(opener.open, parts.settings)

    opener, shell, pages = Opener(start), parts.shell, __name__ + ".pages."
    first = BOOTED if files.exists(declared.CALENDARS.path) else declared.CALENDARS_CHANGED
    stop_waiting = parts.events.after((first,), serve)
    parts.registry.add_group_when_needed("calendar", group)
    parts.commands.add_later(commands)
    parts.lan.add_tab("calendars", __name__ + ".web")
    shell.add_app(frames.App("calendar", "Calendar", icons.CALENDAR, theme.RED, pages + "agenda"))
    shell.add_row(frames.AGENT, icons.CALENDAR, "Calendars", pages + "listing", has_summary=False)
    shell.add_section(frames.GLANCE, pages + "glance_section")
    return opener
