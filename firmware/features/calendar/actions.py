"""What each action of the tool `calendar` asks for, and does."""

from typing import TYPE_CHECKING

from agent.receipts import LATER, Receipt, quoted
from firmware.features.calendar import address, days, listing, traces
from firmware.features.calendar.calendars import checked_name
from firmware.features.calendar.declared import REMINDER_MIN
from system.dates import DAY_S
from tools_registry.tool import DESTRUCTIVE, READ, SENSITIVE, WRITE, Action, ToolError, require
from ui.wording import count

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.calendar.address import Access
    from firmware.features.calendar.calendars import Calendars
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut
    from tools_registry.audit import Audit


class Actions:
    def __init__(self, calendars: Calendars, settings: Settings, audit: Audit) -> None:
        self._calendars = calendars
        self._settings = settings
        self._audit = audit

    def assess(self, arguments: JsonIn) -> Action:
        action = arguments["action"]
        if action == "add":
            require(arguments, "name", "url")
            return self._assess_add(checked_name(arguments["name"]), _access(arguments))
        if action == "remove":
            require(arguments, "name")
            name = quoted(self._calendars.named(arguments["name"]).name)
            done = f"Removed the calendar {name}"
            return Action(DESTRUCTIVE, f"Remove the calendar {name}", "remove", "", receipt=done)
        if action == "remind":
            require(arguments, "minutes")
            minutes = arguments["minutes"]
            before = f"Reminders ring {count(minutes, 'minute')} before events"
            receipt = Receipt(before, LATER) if minutes else "Only events' own reminders ring"
            return Action(WRITE, "Change the calendar's reminders", text="", receipt=receipt)
        return Action(READ, "Read the calendars", source="the calendar" * (action == "list"))

    async def run(self, arguments: JsonIn, turn: Turn) -> JsonOut:
        action, name, calendars = arguments["action"], arguments.get("name", ""), self._calendars
        if action == "list":
            first = _day(arguments, "start", calendars.today if calendars.clock.is_set else None)
            last, offset = _day(arguments, "end", first), arguments.get("offset", 0)
            if last < first:
                raise ToolError("bad_arguments: end is before start.")
            return await listing.page(calendars, first, last, name, offset, not turn.is_detached)
        if action == "add":
            access = _access(arguments)
            await traces.remove(arguments["url"], access, turn, self._audit)
            return (await calendars.add(name, access, turn.note_progress)).describe()
        if action == "remove":
            await calendars.remove(calendars.named(name))
        elif action == "remind":
            self._settings.set(REMINDER_MIN.key, arguments["minutes"])
            return {"minutes": arguments["minutes"]}
        else:
            for each in [calendars.named(name)] if name else calendars.all:
                await calendars.refresh(each, turn.note_progress)
        return {"calendars": [each.describe() for each in calendars.all]}

    def _assess_add(self, name: str, access: Access) -> Action:
        def receipt(result: JsonIn) -> Receipt:
            words = f"Added the calendar {quoted(name)}, with {count(result['events'], 'event')}"
            return Receipt(words, LATER, app="calendar")

        origin, verb = address.origin(access["url"]), "Add"
        if self._calendars.find(name):
            verb = "Replace"
        summary = f"{verb} the calendar {quoted(name)}, from {origin}"
        # It is shown only if the words are not the owner's own, and so are no secret of theirs.
        sent = " ".join([access["url"].split("://", 1)[-1], access["user"], access["password"]])
        return Action(SENSITIVE, summary, origin, sent.strip(), receipt=receipt)


def _access(arguments: JsonIn) -> Access:
    user, password = arguments.get("user", ""), arguments.get("password", "")
    return address.checked(arguments["url"], user, password)


def _day(arguments: JsonIn, key: str, default: int | None) -> int:
    given = arguments.get(key, "").strip()
    if not given and default is not None:
        return default
    try:
        if 0 <= (day := days.wall(given[:10].partition("T")[0]) // DAY_S) <= days.LAST:
            return day
    except ValueError:
        pass
    raise ToolError(f"bad_arguments: {key} must be a date from 1970 to 2099, as 2027-01-31.")
