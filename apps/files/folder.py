"""One folder of the card, as a list. The gallery and the list of memos are kinds of it."""

import asyncio
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from apps.files import card_pages, changes, item, listing
from apps.files.listing import Entry, Listing
from system.errors import HardwareError
from ui import icons, states, theme, widgets, wording
from ui.field import TextField
from ui.long_list import LongList

if TYPE_CHECKING:
    from apps.parts import MediaParts
    from ui.page import Page

SEARCH_FROM_ENTRIES = 16
_ROW_GAP = 14


class Cell:
    """A row that shows one entry after another. Reading the file is left to `complete`."""

    def __init__(self, view: "FolderView", parent: lv.obj) -> None:
        self.view = view
        self.index = 0
        self.is_complete = True
        self.widget = self.build(parent, lambda: view.open(self.index))

    def build(self, parent: lv.obj, action: Callable[[], None]) -> lv.obj:
        row = widgets.list_row(parent, "", action, " ", icons.FILE)
        self.icon, texts = row.get_child(0), row.get_child(1)
        self.title, self.detail = texts.get_child(0), texts.get_child(1)
        return row

    def show(self, entry: Entry) -> None:
        self.icon.set_text(icons.FOLDER if entry.is_folder else item.icon(entry.name))
        self.title.set_text(entry.name)
        self.detail.set_text("Folder" if entry.is_folder else wording.size(entry.size))

    async def complete(self, path: str) -> None:
        """Called while `is_complete` is false, which `show` may make it again meanwhile."""


class FolderView:
    CELL = Cell
    COLUMNS = 1
    EMPTY = (icons.FOLDER, "Nothing here", "This folder is empty.")
    IS_ALBUM = False  # If so, a file's page leads on to its neighbours, and there is no search.

    def __init__(self, page: "Page", body: lv.obj, parts: MediaParts, path: str) -> None:
        self.page = page
        self.parts = parts
        self.path = path
        self.entries = self._all = Listing([])  # Those that are shown, and all.
        self._cells: list[Cell] = []
        self._search: TextField | None = None
        self._top = widgets.stack(body)
        self._cut_note = widgets.caption(self._top, f"Only {listing.MAX_ENTRIES:,} are listed.")
        self._state = widgets.column(body, flex_grow=1)
        self._list = LongList(body, page.shell.portrait_size[1], self.pitch_px(), self._add_row)
        self._is_stale = False
        self._has_work = asyncio.Event()
        self._show_state()
        states.waiting(self._state, "Reading the card")
        page.spawn(self._serve)
        self.reload()

    def pitch_px(self) -> int:
        """From one row to the next."""
        texts = theme.line_height("body") + theme.SPACE_HALF + theme.line_height("small")
        return texts + 2 * theme.ROW_PAD + _ROW_GAP

    def reload(self) -> None:
        self._is_stale = True
        self._has_work.set()

    async def read(self) -> Listing:
        return await listing.read(self.parts.card, self.path)

    def open(self, index: int) -> None:
        entry = self.entries[index]
        try:
            path = self._path_of(entry)
        except HardwareError as error:
            self.page.complain(error.message)
            return
        self.page.shell.banners.clear(self.page)
        if entry.is_folder:
            self.page.push(build, self.parts, path, entry.name, self.reload)
        else:
            self.page.push(item.build, self, index, path)

    async def _serve(self) -> None:
        """One task does all the reading, so that a late answer never covers a newer one."""
        while self.page.is_open:
            waiting = [cell for cell in self._cells if not cell.is_complete]
            if self._is_stale:
                await self._load()
            elif waiting:
                await self._complete(min(waiting, key=lambda cell: cell.index))
            else:
                self._has_work.clear()
                await self._has_work.wait()

    async def _load(self) -> None:
        self.parts.card.check()  # News of a card comes now, and not in the middle of the reading.
        self._is_stale, failure = False, None
        try:
            self._all = await self.read()
        except HardwareError as error:
            self._all, failure = Listing([]), error
        if self.page.is_open:
            self._offer_search()
            self._filter()
            if failure:
                states.failure(self._state, failure)

    async def _complete(self, cell: Cell) -> None:
        cell.is_complete = True
        try:
            await cell.complete(self._path_of(self.entries[cell.index]))
        except (HardwareError, MemoryError):
            pass  # The cell stays plain, and a tap on it says why.
        await asyncio.sleep_ms(0)

    def _offer_search(self) -> None:
        if not self._search and not self.IS_ALBUM and len(self._all) >= SEARCH_FROM_ENTRIES:
            self._search = TextField(self.page, self._top, "Search", on_change=self._filter)

    def _filter(self) -> None:
        self.entries = self._all.matching(self._search.text if self._search else "")
        self._show_state()
        if not self._all:
            widgets.empty_state(self._state, *self.EMPTY)
        elif not self.entries:
            note = widgets.paragraph(self._state, "No name has that in it.", "body", theme.MUTED)
            widgets.styled(note, text_align=lv.TEXT_ALIGN.CENTER, pad_top=theme.SPACE_10)
        for cell in self._cells:
            cell.is_complete = True
        self._list.show(-(-len(self.entries) // self.COLUMNS))

    def _show_state(self) -> None:
        self._state.clean()
        widgets.show(self._state, not self.entries)
        widgets.show(self._top, self._all.is_cut or (self._search and self._all))
        widgets.show(self._cut_note, self._all.is_cut)

    def _add_row(self, holder: lv.obj) -> Callable[[int], None]:
        cells = [self.CELL(self, holder) for _ in range(self.COLUMNS)]
        self._cells += cells

        def fill(row: int) -> None:
            for column, cell in enumerate(cells):
                cell.index, cell.is_complete = row * self.COLUMNS + column, True
                widgets.show(cell.widget, cell.index < len(self.entries))
                if cell.index < len(self.entries):
                    cell.show(self.entries[cell.index])
            self._has_work.set()

        return fill

    def _path_of(self, entry: Entry) -> str:
        return f"{self.path}/{entry.name}"


def build(
    page: "Page",
    parts: MediaParts,
    path: str,
    title: str,
    on_change: Callable[[], object] | None = None,
) -> None:
    """`on_change` tells the folder above that this one was renamed or deleted."""
    view = FolderView(page, page.layout(title), parts, path)
    if on_change:
        card_pages.leave_with_card(page)
        changes.offer(page, parts.card, path, True, on_change)
    else:
        card_pages.wait_for_card(page, parts.card, view.reload)
