"""The Time zone page. Each row has the zone's offset and the time there."""

from typing import TYPE_CHECKING

from system import dates, keys
from system.clock import WEEKDAYS
from system.pacing import Pacer
from system.zones import Zone
from ui import widgets
from ui.field import TextField
from ui.settings.store import option

if TYPE_CHECKING:
    import asyncio

    from system.clock import Clock
    from ui.page import Page
    from ui.parts import ScreenParts

MAX_RESULTS = 8
COMMON = (
    "UTC America/Los_Angeles America/New_York Europe/London Europe/Berlin Asia/Kolkata "
    "Asia/Shanghai Asia/Tokyo"
)


def summary(parts: ScreenParts) -> str:
    return parts.settings[keys.TIMEZONE].replace("_", " ")


def build(page: "Page", parts: ScreenParts) -> None:
    from ui.settings.zone_search import ZoneSearch

    body, clock, index = page.layout("Time zone"), parts.clock, ZoneSearch()
    searching: asyncio.Task[None] | None = None

    def show(found: list[tuple[str, str]]) -> None:
        results.clean()
        for name, place in found[:MAX_RESULTS]:
            detail = " · ".join([each for each in (place, _time_in(name, clock)) if each])
            title = name.replace("_", " ")
            option(page, results, parts.settings, keys.TIMEZONE, name, title, detail)
        if len(found) > MAX_RESULTS:
            widgets.caption(results, "There are more. Type a city or a country.")
        elif not found:
            widgets.caption(results, "Nothing has that name. Try a larger city, or UTC+8.")

    async def search() -> None:
        found, pacer = [], Pacer()
        for each in index.find(field.text, clock.now()):
            if each:
                found.append(each)
            if len(found) > MAX_RESULTS:
                break
            await pacer.rest()
        show(found)

    def follow() -> None:
        nonlocal searching
        if searching:
            searching.cancel()
        if field.text.strip():
            searching = page.spawn(search)
        else:
            names = [clock.zone.name] + [name for name in COMMON.split() if name != clock.zone.name]
            show([(name, "") for name in names[:MAX_RESULTS]])

    field = TextField(page, body, "City, country or UTC+8", max_chars=40, on_change=follow)
    results = widgets.stack(body)
    follow()


def _time_in(name: str, clock: Clock) -> str:
    offset_s = Zone(name).offset_s(clock.now())
    hours, minutes = divmod(abs(offset_s) // 60, 60)
    offset = f"UTC{'−' if offset_s < 0 else '+'}{hours}" + (f":{minutes}" if minutes else "")
    if not clock.is_set:
        return offset
    _, _, _, hour, minute, _, weekday = dates.fields(clock.now() + offset_s)
    return f"{offset} · {WEEKDAYS[weekday][:3]} {hour:02}:{minute:02}"
