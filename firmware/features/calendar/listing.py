"""The events of some days, as a model or a host reads them."""

from typing import TYPE_CHECKING

from firmware.features.calendar import days
from firmware.features.calendar.declared import MAX_OFFSET
from system import jsontext
from system.dates import DAY_S
from system.pacing import Pacer

if TYPE_CHECKING:
    from firmware.features.calendar.calendars import Calendar, Calendars
    from firmware.features.calendar.event import Occurrence
    from firmware.features.calendar.zones import WallClock
    from system.shapes import JsonOut

# The most events, and bytes of them, in one result.
FOR_MODEL, FOR_HOST = (80, 7000), (1000, 160 * 1024)
_NONE = "There is no calendar yet. The user adds one in Settings > Calendars, or tells its address."


async def page(
    calendars: Calendars, first: int, last: int, name: str, offset: int, is_for_model: bool
) -> JsonOut:
    local, pacer = calendars.local, Pacer()
    limit, room = FOR_MODEL if is_for_model else FOR_HOST
    begin, end = local.midnight(first), local.midnight(last + 1)
    found = (await calendars.between(begin, end, offset + limit + 1, name))[offset:]
    events: list[JsonOut] = []
    result: dict[str, object] = {"events": events, "calendars": [c.name for c in calendars.all]}
    notes = [note for each in calendars.all if (note := _note(each, local))]
    for occurrence in found:
        event = _described(occurrence, local, len(calendars.all) > 1)
        room -= len(jsontext.dumps(event).encode())
        if room < 0 or len(events) == limit:
            if offset + len(events) <= MAX_OFFSET:
                result["next_offset"] = offset + len(events)
            else:
                notes.append("There are more. Ask for fewer days.")
            break
        events.append(event)
        await pacer.rest()
    if notes or not calendars.all:
        result["note"] = " ".join(notes) or _NONE
    return result


def _note(calendar: Calendar, local: WallClock) -> str:
    facts = calendar.describe()
    remark = facts["remark"]
    if facts["problem"]:
        read_on = days.iso(local.day(calendar.record["read_at"]))
        remark = f"It was last updated on {read_on}. {facts['problem']} {remark}".strip()
    return remark and f"{calendar.name}: {remark}"


def _described(occurrence: Occurrence, local: WallClock, names_calendar: bool) -> JsonOut:
    event: dict[str, object] = {"title": occurrence.title, "start": _iso(local, occurrence.start)}
    if occurrence.is_all_day:
        event["all_day"], event["last_day"] = True, days.iso(local.day(occurrence.end - 1))
    else:
        event["end"] = _iso(local, occurrence.end)
    more = {"location": occurrence.place, "notes": occurrence.notes}
    more["calendar"] = occurrence.calendar * names_calendar
    return event | {key: value for key, value in more.items() if value}


def _iso(local: WallClock, moment: int) -> str:
    wall = local.wall(moment)
    (day, time), offset_min = divmod(wall, DAY_S), (wall - moment) // 60
    clock = f"{time // 3600:02}:{time // 60 % 60:02}:{time % 60:02}"
    offset = "{}{:02}:{:02}".format("-" if offset_min < 0 else "+", *divmod(abs(offset_min), 60))
    return f"{days.iso(day)}T{clock}{offset}"
