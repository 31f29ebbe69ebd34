"""The Fonts page: what the screen can show, and the font pack."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.fonts.declared import FONT_PACK, PACK
from firmware.features.fonts.pack import FontPack, checked_pieces
from system import files
from system.card import AGENT, ROOT
from system.errors import Failure, explain
from ui import states, theme, widgets, wording

if TYPE_CHECKING:
    from firmware.parts import Parts
    from system.card import Card
    from ui.page import Page

_NAME = "fonts.pack"
_BUILT_IN = "Latin, Greek and Cyrillic letters, kana, everyday simplified Chinese, and emoji."
_ADDS = "Japanese, Korean, traditional Chinese, and rarer simplified characters."
_SAMPLE = "東京駅で電車に乗る\n안녕하세요, 반갑습니다\n謝謝你，這個問題很難"
_WAYS = f"""With the device on USB, run this on a computer:
tabclaw fonts install
Or put the pack on the SD card, as {_NAME}. This makes it:
tabclaw fonts save"""


def build(page: Page, parts: Parts) -> None:
    body, pack = page.layout("Fonts"), parts.feature(FontPack)

    def show() -> None:
        body.clean()
        if pack.state == "loading":
            states.waiting(body, "Loading the font pack")
            return
        card = widgets.card(body)
        if pack.state == "ready":
            widgets.paragraph(card, "The font pack is installed", "heading")
            widgets.paragraph(card, _SAMPLE)
            size = wording.size(files.size(PACK.path) or 0)
            widgets.paragraph(card, f"{_ADDS} It takes {size} of storage.", "small", theme.MUTED)
        else:
            widgets.paragraph(card, "Add the font pack", "heading")
            widgets.paragraph(card, _ADDS)
            if pack.problem:
                widgets.paragraph(card, pack.problem, "small", theme.DANGER)
            for index, line in enumerate(_WAYS.split("\n")):
                look = ("mono", theme.ACCENT) if index % 2 else ("small", theme.MUTED)
                widgets.paragraph(card, line, *look)
            widgets.button(card, "Install from the card", lambda: page.spawn(install))
        if pack.state != "none":
            widgets.button(card, "Remove", confirm, "secondary")
        widgets.caption(body, "Built in: " + _BUILT_IN)

    def confirm() -> None:
        text = "Its characters will show as empty boxes."
        page.shell.dialog.confirm(
            "Remove the font pack?", text, "Keep", "Remove", lambda: files.remove(PACK.path)
        )

    async def install() -> None:
        states.waiting(body, "Copying the font pack")
        try:
            await _copy_from(parts.card)
        except (Failure, OSError) as error:
            page.complain(explain(error).message)
            show()
        else:
            page.shell.banners.clear(page)

    show()
    page.after((FONT_PACK,), show)


async def _copy_from(card: Card) -> None:
    draft = files.temporary(PACK.path)
    with card:
        found = [path for path in (f"{ROOT}/{_NAME}", f"{AGENT}/{_NAME}") if files.exists(path)]
        if not found:
            raise Failure(
                "not_found", f"The card has no {_NAME}, at its top or in its agent folder."
            )
        size = files.size(found[0]) or 0
    files.require_room(size)
    try:
        with card, open(found[0], "rb") as source, open(draft, "wb") as copy:
            for piece in checked_pieces(source):
                copy.write(piece)
                await asyncio.sleep_ms(0)
        files.replace(draft, PACK.path)
    finally:
        files.remove(draft)
