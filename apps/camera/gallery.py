"""The photos on the card as thumbnails, newest first."""

import asyncio
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from apps.camera import OWNER
from apps.files import card_pages, listing
from apps.files.folder import Cell, FolderView
from apps.files.item import PICTURE_ENDINGS
from apps.files.listing import Entry, Listing
from system.card import MEDIA
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from apps.parts import AppParts
    from drivers.camera.broker import Camera
    from ui.page import Page


class Thumbnail(Cell):
    def build(self, parent: lv.obj, action: Callable[[], None]) -> lv.obj:
        width, height = self._size = _thumbnail_size(self.view.page)
        look = {
            "bg_color": theme.SURFACE,
            "radius": theme.RADIUS_SMALL,
            "flex_main_place": widgets.CENTER,
        }
        tile = widgets.touchable(parent, action, width=width, height=height, **look)
        self._blank = widgets.label(tile, icons.PICTURE, "icon_large", theme.MUTED)
        self._canvas = lv.canvas(tile)
        self._pixels = bytearray(2 * width * height)
        return tile

    def show(self, entry: Entry) -> None:
        self.is_complete = False
        self._reveal(False)

    async def complete(self, path: str) -> None:
        width, height = await self.view.parts.camera.load(path, self._pixels, *self._size)
        if self.is_complete:  # Or else it has been scrolled on to another photo.
            self._canvas.set_buffer(self._pixels, width, height, lv.COLOR_FORMAT.RGB565)
            self._reveal(True)

    def _reveal(self, has_picture: bool) -> None:
        widgets.show(self._canvas, has_picture)
        widgets.show(self._blank, not has_picture)


class Gallery(FolderView):
    CELL = Thumbnail
    COLUMNS = 3
    EMPTY = (icons.GALLERY, "No photos yet", "Those that you take will be here.")
    IS_ALBUM = True

    def pitch_px(self) -> int:
        return _thumbnail_size(self.page)[1] + theme.SPACE_SMALL

    async def read(self) -> Listing:
        await last_photo_saved(self.parts.camera)
        found = await listing.read(self.parts.card, self.path, PICTURE_ENDINGS)
        return found.newest_first("IMG_")


def _thumbnail_size(page: Page) -> tuple[int, int]:
    spaces = 2 * theme.SPACE_LARGE + (Gallery.COLUMNS - 1) * theme.SPACE_SMALL
    width = (page.shell.display.width - spaces) // Gallery.COLUMNS
    return width, width * 4 // 3


async def last_photo_saved(camera: "Camera") -> None:
    """A viewfinder that has just been left holds the camera until then."""
    while camera.owner == OWNER:
        await asyncio.sleep_ms(20)


def build(page: "Page", parts: AppParts) -> None:
    view = Gallery(page, page.layout("Gallery"), parts, MEDIA)
    card_pages.wait_for_card(page, parts.card, view.reload)
