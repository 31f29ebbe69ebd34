"""Finds a time zone by a part of its name."""

from typing import TYPE_CHECKING, Any

from system import keys, zones
from ui import icons, theme, widgets
from ui.field import Field
from ui.settings.store import save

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


def build(page: "Page", parts: Any) -> None:
    body = page.layout("Time zone")
    names = zones.names()
    current = parts.settings[keys.TIMEZONE]

    def add_row(name: str) -> None:
        def choose() -> None:
            if save(page, parts.settings, timezone=name):
                page.close()

        mark = icons.CHECK if name == current else ""
        widgets.list_row(results, name.replace("_", " "), choose, mark=mark)

    def search() -> None:
        wanted = field.text.strip().lower().replace(" ", "_")
        if wanted:
            found = [name for name in names if wanted in name.lower()]
        else:
            found = [current] + [name for name in COMMON.split() if name != current]
        results.clean()
        for name in found[:MAX_RESULTS]:
            add_row(name)
        if len(found) > MAX_RESULTS and wanted:
            widgets.caption(results, f"{len(found) - MAX_RESULTS} more. Keep typing.")
        elif not found:
            widgets.caption(results, "No zone has that name. Try the nearest large city.")

    field = Field(page, body, "Search for a city", max_chars=40, on_change=search)
    results = widgets.column(body, pad_gap=theme.SPACE_SMALL)
    search()
