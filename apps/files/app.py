"""Where Files starts: the two roots of the card, and the identity notes."""

from typing import TYPE_CHECKING, Iterator

from apps.files import card_pages, notes
from memory import identity
from system.card import AGENT, MEDIA
from system.errors import HardwareError
from ui import frames, icons, widgets, wording

if TYPE_CHECKING:
    from apps.parts import AppParts
    from system.card import Card
    from ui.page import Page

_ROOTS = (
    (icons.GALLERY, "Media", "Photos and recordings", MEDIA),
    (icons.FOLDER, "Agent", "What the agent can read and add to", AGENT),
)
_NOTES = (
    (identity.SOUL, icons.MODEL, "Who the agent is, and how it speaks"),
    (identity.USER, icons.PERSON, "What the agent knows about you"),
)


def build(page: "Page", parts: AppParts) -> None:
    body = page.layout("Files")
    heading = widgets.caption(body, "SD card")
    for icon, title, detail, path in _ROOTS:
        open_folder = page.opener(page.shell.build, "apps.files.folder", path, title)
        widgets.list_row(body, title, open_folder, detail, icon)
    widgets.caption(body, "On this device")
    for note, icon, purpose in _NOTES:
        widgets.list_row(body, note.title, page.opener(notes.build, note, purpose), purpose, icon)
    page.shell.build_sections(page, frames.FILES, body)

    def describe_card() -> None:
        heading.set_text("SD card · " + card_summary(parts.card))

    def count_space() -> Iterator[None]:
        describe_card()  # The first time, this reads the card's whole table.
        yield

    page.fill(count_space())
    card_pages.wait_for_card(page, parts.card, describe_card)
    page.on_return = describe_card


def card_summary(card: "Card") -> str:
    try:
        total, free = card.space()
    except HardwareError as error:
        return {"card_unformatted": "Not formatted", "busy": "In use"}.get(error.code, "No card")
    return f"{wording.size(free)} free of {wording.size(total)}"
