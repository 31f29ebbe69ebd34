"""The page that says what a factory reset erases. Settings, safe mode and the lock lead to it."""

import asyncio
from typing import TYPE_CHECKING

from firmware.core.lock import Lock
from system.errors import explain
from ui import icons, pickers, states, theme, widgets

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from ui.page import Page

FORGOTTEN = "A PIN cannot be recovered. The only way in without it is to erase the device."
ERASED = "Chats, memory, notes, apps, alarms, settings, passwords, keys, pairings and the PIN."
ON_CARD = "It holds old chats, the agent's folder, photos and recordings. "
CARD_STAYS = "They stay, for anyone who has the card to read."
CARD_GOES = "They are overwritten and deleted. Other files on it stay."
DARK = "The screen stays dark for about a minute, or longer with a full card."
READING_MS = 2000


def build(page: Page, parts: SafeParts) -> None:
    shell, with_card = page.shell, False
    if shell.is_locked:
        body = widgets.scroller(widgets.styled(page.root, pad_ver=theme.SPACE_12))
        leave = parts.feature(Lock).lock_screen
    else:
        body, leave = page.layout("Factory reset"), page.close
    footer = page.footer()

    def toggle() -> None:
        nonlocal with_card
        with_card = not with_card
        draw_choice()

    def draw_choice() -> None:
        choice.clean()
        row = widgets.row(choice)
        widgets.paragraph(row, "Erase the SD card too", "bold", flex_grow=1)
        pickers.switch(row, with_card, toggle)
        fate = CARD_GOES if with_card else CARD_STAYS
        widgets.paragraph(choice, ON_CARD + fate, "small", theme.MUTED)

    async def restart() -> None:
        await asyncio.sleep_ms(READING_MS)
        parts.attempt.restart()

    def erase() -> None:
        try:
            parts.attempt.order_factory_reset(with_card)
        except Exception as error:
            states.failure(body, explain(error))  # The lock would hide a banner.
            return
        asyncio.create_task(restart())  # Not the page's: leaving it undoes nothing.
        footer.clean()
        states.waiting(body, "Erasing. " + DARK)

    def ask_again() -> None:
        card = "tabclaw's files on the SD card go too." if with_card else "The SD card stays as is."
        text = "This cannot be undone. " + card
        shell.dialog.confirm("Erase the device now?", text, "Keep", "Erase", erase)

    head = widgets.centered(body, pad_ver=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
    widgets.badge(head, icons.TRASH, theme.RED)
    widgets.paragraph(head, "Erase everything?", "title", pad_top=theme.SPACE_5)
    advice = FORGOTTEN if shell.is_locked else "To keep a copy, run “tabclaw backup” first."
    widgets.paragraph(head, advice, "body", theme.MUTED)
    device = widgets.card(body)
    widgets.paragraph(device, "Erased from the device", "bold")
    widgets.paragraph(device, ERASED, "small", theme.MUTED)
    choice = widgets.card(body, pad_top=theme.SPACE_2, pad_gap=0)
    draw_choice()
    widgets.caption(body, DARK)
    widgets.button(footer, "Cancel", leave, "secondary", flex_grow=1)
    widgets.button(footer, "Continue", ask_again, "danger", flex_grow=1)
