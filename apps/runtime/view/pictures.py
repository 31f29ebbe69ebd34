"""Images."""

from typing import TYPE_CHECKING, ContextManager

import _camera
import framebuf
import lvgl as lv

from apps.runtime import checks
from apps.runtime.view import look
from apps.runtime.view.widget import Widget
from drivers.camera.photos import fitted
from ui import theme, widgets

if TYPE_CHECKING:
    from drivers.camera.broker import Camera

MAX_ART_SIDE = 64
MAX_SCALE = 32


def is_path(source: object) -> bool:
    return isinstance(source, str) and "." in source


class Image(Widget):
    """An icon, pixel art, or a picture from a file."""

    kind = "image"
    fills_column = False
    is_private = False  # It shows something from the card or the camera.
    dim: int | None = None  # In percent, for a background, which is opaque.
    _has_height = False

    def build(
        self,
        holder: lv.obj,
        source: object = (),
        palette: object = None,
        scale: object = 8,
        fit: object = "contain",
    ) -> None:
        """A picture is left for `load`."""
        self._covers = checks.choice(fit, "fit", ("contain", "cover")) == "cover"
        palette = palette or {}
        if not isinstance(palette, dict):
            raise TypeError("palette must be a dict of characters and colours")
        self._palette = {key: _rgb565(look.color(value)) for key, value in palette.items()}
        self._scale = checks.integer(scale, "scale", 1, MAX_SCALE)
        self.obj = widgets.centered(holder, width=widgets.FIT)
        self._pixels: bytearray | None = None
        self.tint(theme.TEXT)
        if is_path(source):
            self._value = source
        else:
            self.set_value(source)

    def set_size(self, width: object, height: object) -> None:
        super().set_size(width, height)
        self._has_height = self._has_height if height is None else height != "fit"

    async def load(
        self, camera: Camera, medium: ContextManager[None], path: str, is_private: bool
    ) -> None:
        """What it shows stays until the new picture is ready, or if that fails."""
        dim = self.dim
        picture = await camera.load_picture(medium, path, self._size_for, dim is None)
        if dim:  # Once, and not at each frame.
            _camera.dim(picture[0], picture[1], picture[2], dim)
        self.show_pixels(*picture, is_private=is_private)

    def set_value(self, value: object) -> None:
        if isinstance(value, str):
            self._show_icon(value)
        else:
            rows = checks.sequence(value, "source", MAX_ART_SIDE)
            self._show_art([checks.text(row, "a row", MAX_ART_SIDE) for row in rows])
        self._value = value

    def note_path(self, path: object) -> None:
        self._value = path

    def tint(self, color: int) -> None:
        widgets.set_color(self.obj, color)

    def show_pixels(
        self, pixels: bytearray, width: int, height: int, has_alpha: bool, is_private: bool
    ) -> None:
        self._empty(len(pixels))
        self._pixels, self.is_private = pixels, is_private  # LVGL holds a bare pointer to them.
        kind = lv.COLOR_FORMAT.ARGB8888 if has_alpha else lv.COLOR_FORMAT.RGB565
        lv.canvas(self.obj).set_buffer(pixels, width, height, kind)

    def _size_for(self, width: int, height: int, pixel_bytes: int) -> tuple[int, int]:
        """A picture grows only to a size that the app gave."""
        _, _, room_x, room_y = self.stage.box(self.obj)
        has_width = self._has_width and not self.is_snug
        most = (self.stage.WIDTH, self.stage.HEIGHT)
        if not (has_width or self._has_height):
            most = min(most[0], width), min(most[1], height)
        room = (
            max(1, room_x if has_width else most[0]),
            max(1, room_y if self._has_height else most[1]),
        )
        is_cropped = self._covers and has_width and self._has_height
        width, height = room if is_cropped else fitted(width, height, *room)
        self.require_room("pixels", width * height * pixel_bytes)
        return width, height

    def _empty(self, bytes_to_come: int) -> None:
        self.hold("pixels", bytes_to_come)
        self.obj.clean()
        self._pixels, self.is_private = None, False

    def _show_icon(self, name: str) -> None:
        checks.choice(name, "an icon", [each.lower() for each in look.icon_names()])
        self._empty(0)
        widgets.styled(lv.label(self.obj), text_font="icon_large").set_text(look.icon(name))

    def _show_art(self, rows: list[str]) -> None:
        scale = self._scale
        width, height = max([len(row) for row in rows] + [0]) * scale, len(rows) * scale
        self._empty(2 * width * height)
        if not width:
            return
        pixels = bytearray(2 * width * height)
        art = framebuf.FrameBuffer(pixels, width, height, framebuf.RGB565)
        art.fill(_rgb565(self._backdrop()))
        for y, row in enumerate(rows):
            for x, character in enumerate(row):
                if character in self._palette:
                    art.fill_rect(x * scale, y * scale, scale, scale, self._palette[character])
        self.show_pixels(pixels, width, height, has_alpha=False, is_private=False)

    def _backdrop(self) -> int:
        widget: Widget | None = self
        while widget and widget.bg is None:
            widget = widget.parent
        return widget.bg or 0 if widget else theme.BACKGROUND


def _rgb565(color: int) -> int:
    return (color >> 8 & 0xF800) | (color >> 5 & 0x07E0) | (color >> 3 & 0x001F)
