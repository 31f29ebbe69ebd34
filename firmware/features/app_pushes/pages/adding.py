"""The button of Settings > Apps that installs an app, from an address or from the card."""

from typing import TYPE_CHECKING

from apps.files import card_pages
from firmware.features.app_pushes.pages import card_file, from_address
from system import files
from system.card import AGENT, MEDIA, ROOT
from system.errors import HardwareError
from system.pacing import Pacer
from ui import icons, widgets, wording
from ui.field import TextField

if TYPE_CHECKING:
    from firmware.parts import Parts
    from system.card import Card
    from ui.page import Page

MAX_LISTED = 30
_FOLDERS = (ROOT, ROOT + "/apps", AGENT, MEDIA)  # Where a person would drop one.
_ENDINGS = (".tabapp", ".py", ".zip")
_NONE = "None found. Copy a .tabapp file to the card, outside any folder."


def build(page: Page, parts: Parts) -> None:
    widgets.button(page.footer(), "Install an app", page.opener(_choose, parts), flex_grow=1)


def _choose(page: Page, parts: Parts) -> None:
    def fetch() -> None:
        if address.text.strip():
            page.push(from_address.build, parts, address.text)
        else:
            address.refuse("Type the address of a .tabapp file.")

    async def list_card() -> None:
        try:
            found, note = await _packages_on(parts.card), _NONE
        except HardwareError as error:
            found, note = [], error.message
        rows.clean()
        for path, size in found:
            action = page.opener(_from_card, parts, path)
            widgets.list_row(rows, path[len(ROOT) + 1 :], action, wording.size(size), icons.APP)
        if not found:
            widgets.paragraph(widgets.card(rows), note)

    body = page.layout("Install an app")
    widgets.caption(body, "From an address")
    address = TextField(page, body, "example.org/game.tabapp", enter="Go", on_enter=fetch)
    widgets.button(body, "See what it asks for", fetch, "secondary")
    widgets.caption(body, "From the SD card")
    rows = widgets.stack(body)
    page.spawn(list_card)
    card_pages.wait_for_card(page, parts.card, lambda: page.spawn(list_card))


async def _packages_on(card: Card) -> list[tuple[str, int]]:
    found, pacer = [], Pacer()
    with card:
        for folder in filter(files.is_folder, _FOLDERS):
            for name, is_folder, size in card.entries(folder):
                if name.lower().endswith(_ENDINGS) and not is_folder:
                    found.append((f"{folder}/{name}", size))
                if len(found) == MAX_LISTED:
                    return sorted(found)
                await pacer.rest()
    return sorted(found)


def _from_card(page: Page, parts: Parts, path: str) -> None:
    card_file.build(page, parts, page.layout("Shared app"), path)
