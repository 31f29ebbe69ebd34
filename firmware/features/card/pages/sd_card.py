"""Settings' browser of the whole card, and the only way to format it."""

from typing import TYPE_CHECKING

import lvgl as lv

from apps.files import card_pages
from apps.files.app import card_summary
from apps.files.folder import FolderView
from system.card import ROOT
from system.errors import HardwareError
from system.events import CARD
from ui import icons, states, widgets

if TYPE_CHECKING:
    from firmware.parts import Parts
    from system.card import Card
    from ui.page import Page


def build(page: "Page", parts: Parts) -> None:
    card = parts.card
    body = page.layout("SD card")
    space = widgets.caption(body, "")
    view = FolderView(page, body, parts, ROOT)
    erase = widgets.button(page.footer(), "Format card", page.opener(_format, card), "secondary")

    def redraw() -> None:
        space.set_text(card_summary(card))
        widgets.show(space, card.state == "ready")
        erase.set_state(lv.STATE.DISABLED, card.state == "absent")
        view.reload()

    redraw()
    card_pages.wait_for_card(page, card, redraw)
    page.on_return = redraw


def _format(page: "Page", card: "Card") -> None:
    """The first step is this page, and the second a dialog whose button lies elsewhere."""
    body, footer = page.layout("Format card"), page.footer()
    has_begun = False

    async def erase() -> None:
        nonlocal has_begun
        has_begun = True
        footer.clean()
        states.waiting(body, "Formatting. Leave the card in.")
        try:
            await card.format()
            summary = card_summary(card)
            with card:  # It may have been pulled at the very end.
                body.clean()
            widgets.empty_state(body, icons.CHECKED, "The card is ready", summary)
        except HardwareError as error:
            states.failure(body, error)
        widgets.button(footer, "Done", page.close)

    def ask_again() -> None:
        text = "This cannot be undone."
        page.shell.dialog.confirm(
            "Erase the card now?", text, "Keep", "Erase", lambda: card_pages.work(page, card, erase)
        )

    warning = "Formatting deletes every photo, recording and file on the card, and the old chats "
    warning += "that were moved there. Settings, notes and apps are not on it, and stay."
    widgets.empty_state(body, icons.ALERT, "Erase all SD data?", warning)
    widgets.button(footer, "Cancel", page.close, "secondary", flex_grow=1)
    widgets.button(footer, "Continue", ask_again, "danger", flex_grow=1)
    # What was agreed to for one card does not hold for the next.
    page.after((CARD,), lambda: None if has_begun else page.close())
