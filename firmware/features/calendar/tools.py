"""The tool `calendar`, as the model reads it. What it does is imported at the first call."""

from typing import TYPE_CHECKING, Callable

from firmware.features.calendar.declared import MAX_OFFSET, MAX_REMINDER_MIN
from tools_registry import schema
from tools_registry.tool import Action, Group, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.calendar.actions import Actions
    from firmware.features.calendar.calendars import Calendars
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut
    from tools_registry.audit import Audit

_DESCRIPTION = (
    "The user's calendars, which it reads and cannot change. list: the events from start to end, "
    "both included. add: subscribe to an address or an .ics file; never repeat an address, as it "
    "is a secret. remove: unsubscribe. refresh: fetch them now. remind: ring so many minutes "
    "before each event that has no reminder of its own, or with 0 never."
)


def group(opened: Callable[[], Calendars], settings: Settings, audit: Audit) -> Group:
    def actions() -> Actions:
        from firmware.features.calendar.actions import Actions

        return Actions(opened(), settings, audit)

    def assess(arguments: JsonIn) -> Action:
        return actions().assess(arguments)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        return await actions().run(arguments, turn)

    parameters = schema.record(
        "action",
        action=schema.choice("list", "add", "remove", "refresh", "remind"),
        start=schema.string("A local date, as 2027-01-31. By default, today"),
        end=schema.string("By default, start"),
        name=schema.string("A calendar's, such as Family"),
        url=schema.string("https://, webcal:// or a file's path"),
        user=schema.string(),
        password=schema.string(),
        minutes=schema.integer(0, MAX_REMINDER_MIN),
        offset=schema.integer(0, MAX_OFFSET, "next_offset, to read on"),
    )
    tool = Tool("calendar", _DESCRIPTION, parameters, assess, run)
    return Group("calendar", "appointments, .ics feeds", [tool])
