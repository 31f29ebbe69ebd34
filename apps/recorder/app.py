"""The list of memos."""

from typing import TYPE_CHECKING

import lvgl as lv

from apps.files import card_pages, listing, policy, wav
from apps.files.folder import Cell, FolderView
from apps.files.item import SOUND_ENDING
from apps.files.listing import Entry, Listing
from apps.recorder import memos, recording, rescue
from system import files
from ui import icons, widgets, wording

if TYPE_CHECKING:
    from apps.parts import AppParts
    from ui.page import Page


class MemoRow(Cell):
    def show(self, entry: Entry) -> None:
        super().show(entry)
        self.title.set_text(policy.split(entry.name)[0])
        self.is_complete = False

    async def complete(self, path: str) -> None:
        with self.view.parts.card, open(path, "rb") as file:
            length = wording.length(wav.read(file).seconds)
        self.detail.set_text(f"{length} · {self.detail.get_text()}")


class Memos(FolderView):
    CELL = MemoRow
    EMPTY = (icons.MICROPHONE, "No memos yet", "Tap Record, and speak.")

    async def read(self) -> Listing:
        card = self.parts.card
        with card:
            if not files.exists(self.path):
                return Listing([])
        await rescue.recover(self.parts, self.page.shell)
        return (await listing.read(card, self.path, (SOUND_ENDING,))).newest_first(memos.PREFIX)


def build(page: "Page", parts: AppParts) -> None:
    view = Memos(page, page.layout("Recorder"), parts, memos.FOLDER)
    record = widgets.button(
        page.footer(), "Record", page.opener(recording.build, parts, view.reload)
    )

    def follow_card() -> None:
        record.set_state(lv.STATE.DISABLED, parts.card.state != "ready")
        view.reload()

    follow_card()
    page.on_close(lambda: page.shell.banners.clear(rescue.RECOVERED))
    card_pages.wait_for_card(page, parts.card, follow_card)
