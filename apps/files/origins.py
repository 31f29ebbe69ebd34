"""The entries of the memory, each with where it came from."""

import asyncio
from typing import TYPE_CHECKING

from memory import entries, facts, identity, origins
from memory.search.forgotten import FORGOTTEN
from system import files, text
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from ui.page import Page

MAX_RECENT = 40
MAX_ENTRIES_OF_A_FILE = 200
MAX_SHOWN_BYTES = 300
_UNKNOWN = "Written by hand, or its origin was not kept"


def build(page: Page) -> None:
    body = page.layout("Where it came from")

    async def fill() -> None:
        recent: list[str] = []
        for path in reversed(facts.text_files(facts.DAILY)):
            if len(recent) < MAX_RECENT:
                recent += reversed(await _entries(path))
        groups = (
            ("Noted lately", recent[:MAX_RECENT]),
            ("Kept", await _entries(identity.MEMORY.path)),
        )
        if not any(listed for _, listed in groups):
            widgets.empty_state(
                body, icons.BOOK, "Nothing yet", "Ask the agent to remember something."
            )
        for title, listed in groups:
            if listed:
                widgets.caption(body, title)
            for entry, origin in zip(listed, await origins.find(listed)):
                card = widgets.card(body, radius=theme.RADIUS_CONTROL, pad_gap=theme.TEXT_GAP)
                widgets.paragraph(card, text.clip(entry, MAX_SHOWN_BYTES))
                widgets.paragraph(card, origin or _UNKNOWN, "small", theme.MUTED)
                await asyncio.sleep_ms(0)

    page.spawn(fill)


async def _entries(path: str) -> list[str]:
    is_file = files.exists(path) and not files.is_folder(path)
    found = entries.texts(facts.read(path)) if is_file else []
    holding = []
    for entry in found[-MAX_ENTRIES_OF_A_FILE:]:
        holding.append(FORGOTTEN.without(entry, is_entry=True))
        await asyncio.sleep_ms(0)
    return [entry for entry in holding if entry and not entry.startswith("#")]
