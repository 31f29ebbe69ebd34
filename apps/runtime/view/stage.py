"""The area that an app's widgets stand in, on a page or off the screen."""

from typing import TYPE_CHECKING

import lvgl as lv

from ui import theme, widgets
from ui.bars import STATUS_BAR_HEIGHT

if TYPE_CHECKING:
    from system.clock import Clock
    from ui.field import TextField
    from ui.page import Page

FIELD_MARGIN = 24
BUDGETS = {
    "parts": (400, "list items and draw operations"),
    "text": (64 * 1024, "bytes of text"),
    "points": (12_000, "values in charts"),
    "pixels": (3 * 1024 * 1024, "bytes of images"),
}


class Stage:
    """What a widget uses of its surroundings. To a text field, it stands in for the page."""

    PADDING = theme.SPACE_LARGE
    WIDTH, HEIGHT = 664, 1104
    clock: Clock  # For a chart's times.

    def __init__(self) -> None:
        self.page: Page | None = None
        self.field: TextField | None = None  # A new field offers itself here.
        self.fields: list[TextField] = []
        self.held = dict.fromkeys(BUDGETS, 0)
        # A screen that is never loaded: it is laid out like the real one, and no touch reaches it.
        self._backstage = widgets.styled(lv.obj(None), bg_color=theme.BACKGROUND)
        self.root = widgets.column(
            self._backstage,
            width=self.WIDTH + 2 * self.PADDING,
            height=self.HEIGHT + 2 * self.PADDING,
            bg_color=theme.BACKGROUND,
            pad_all=self.PADDING,
            pad_gap=theme.SPACE_SMALL,
        )
        self.root.set_y(STATUS_BAR_HEIGHT)

    def box(self, obj: lv.obj) -> tuple[int, int, int, int]:
        """The canvas-local x, y, width and height of an LVGL object."""
        self.root.update_layout()
        area, (left, top) = lv.area_t(), self._origin()
        obj.get_coords(area)
        x, y = area.x1, area.y1
        return x - left, y - top, area.x2 - x + 1, area.y2 - y + 1

    def finger(self) -> tuple[int, int]:
        point, (left, top) = lv.point_t(), self._origin()
        lv.indev_active().get_point(point)
        return point.x - left, point.y - top

    def focus(self, field: TextField) -> None:
        if page := self.page:
            page.focus(field)
            self.keep_field_in_view()

    def focus_next(self, step: int) -> None:
        if page := self.page:
            page.fields = [
                each for each in self.fields if not each.frame.has_state(lv.STATE.DISABLED)
            ]
            page.focus_next(step)

    def complain(self, text: str) -> None:
        if page := self.page:
            page.complain(text)

    def finish_typing(self) -> None:
        if page := self.page:
            page.shell.keyboard.hide()

    def forget_field(self, field: TextField) -> None:
        page = self.page
        if page and page.field is field:
            self.finish_typing()
            field.set_focused(False)
            page.field = None
        if self.field is field:
            self.field = None

    def keep_field_in_view(self) -> None:
        """Lifts the app while the keyboard would cover the field."""
        page, lift = self.page, 0
        if not page:
            return
        if page.field and page.shell.keyboard.is_shown:
            _, top, _, height = self.box(page.field.frame)
            lift = max(0, self.PADDING + top + height + FIELD_MARGIN - page.root.get_height())
        self.root.set_y(-lift)

    def _origin(self) -> tuple[int, int]:
        area = lv.area_t()
        self.root.get_coords(area)
        return area.x1 + self.PADDING, area.y1 + self.PADDING
