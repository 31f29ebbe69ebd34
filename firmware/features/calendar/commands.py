"""Listing, adding and removing calendars without a model. No reply holds an address."""

from typing import TYPE_CHECKING, Callable

from agent.caller import OWNER
from firmware.features.calendar.declared import REMINDER_MIN
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.calendar.calendars import Calendars
    from system.settings import Settings
    from system.shapes import JsonOut
    from tools_registry.request import Request


def calendar_commands(opened: Callable[[], Calendars], settings: Settings) -> list[Command]:
    async def run(request: Request) -> JsonOut:
        from firmware.features.calendar import address

        op = request.choice("op", ("list", "add", "remove", "refresh", "rings", "remind"), "list")
        calendars = opened()
        if op == "add":
            login = request.text("user", ""), request.text("password", "")
            await calendars.add(request.text("name"), address.checked(request.text("url"), *login))
        elif op == "remind":
            settings.set(REMINDER_MIN.key, request.integer("minutes"))
        elif op != "list":
            calendar = calendars.named(request.text("name"))
            if op == "rings":
                calendars.change(calendar, {"rings": request.flag("enabled")})
            else:
                await (calendars.remove if op == "remove" else calendars.refresh)(calendar)
        listed = [each.describe() for each in calendars.all]
        return {"calendars": listed, "minutes": settings[REMINDER_MIN]}

    return [Command("calendar", OWNER, run, is_slow=True)]
