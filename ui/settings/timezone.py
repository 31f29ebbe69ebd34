"""The Time zone page, which finds one by a part of its name."""

from typing import TYPE_CHECKING

from system import keys, zones
from ui import widgets
from ui.field import TextField
from ui.settings.store import option

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts

MAX_RESULTS = 8
COMMON = (
    "UTC America/Los_Angeles America/New_York Europe/London Europe/Berlin Asia/Kolkata "
    "Asia/Shanghai Asia/Tokyo"
)


def summary(parts: ScreenParts) -> str:
    return parts.settings[keys.TIMEZONE]


def build(page: "Page", parts: ScreenParts) -> None:
    body = page.layout("Time zone")
    names = zones.names()
    current = parts.settings[keys.TIMEZONE]

    def search() -> None:
        wanted = field.text.strip().lower().replace(" ", "_")
        if wanted:
            found = [name for name in names if wanted in name.lower()]
        else:
            found = [current] + [name for name in COMMON.split() if name != current]
        results.clean()
        for name in found[:MAX_RESULTS]:
            option(page, results, parts.settings, keys.TIMEZONE, name, name.replace("_", " "))
        if len(found) > MAX_RESULTS and wanted:
            widgets.caption(results, f"{len(found) - MAX_RESULTS} more. Keep typing.")
        elif not found:
            widgets.caption(results, "No zone has that name. Try the nearest large city.")

    field = TextField(page, body, "Search for a city", max_chars=40, on_change=search)
    results = widgets.stack(body)
    search()
