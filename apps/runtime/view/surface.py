"""All the widgets of one run, within its budgets, on the screen or off it."""

import asyncio
from typing import TYPE_CHECKING

import lvgl as lv

from apps.runtime import checks
from apps.runtime.view.pictures import Image
from apps.runtime.view.stage import Stage
from system.ordering import ascending
from ui import widgets

if TYPE_CHECKING:
    from apps.runtime.inbox import Callback
    from apps.runtime.view.widget import Widget
    from ui.page import Page

MAX_WIDGETS = 300
MAX_DEPTH = 10  # LVGL recurses to lay out and to draw.
MAX_NAME_BYTES = 40
SWEPT_AT_ONCE = 32
LAID_OUT_AT_ONCE = 24
DIRECTIONS = ("left", "right", "up", "down")


class Surface(Stage):
    """A stage and the tree of widgets on it."""

    def __init__(self) -> None:
        super().__init__()
        self.widgets: dict[int, Widget] = {}
        self.top_level: list[Widget] = []
        self.on_swipe: Callback | None = None
        self.background: Image | None = None
        self._named: dict[str, Widget] = {}
        self._last_id = 0

    @property
    def shows_private_picture(self) -> bool:
        every = [self.background] + list(self.widgets.values())
        return any(isinstance(each, Image) and each.is_private for each in every)

    def backdrop(self) -> Image:
        """The image behind all else, margins included. It is not one of the app's widgets."""
        if not self.background:
            image = self.background = Image(self, 0, None)
            image.build(self.root, fit="cover")
            image.set_pos(-self.PADDING, -self.PADDING)
            image.set_size(self.WIDTH + 2 * self.PADDING, self.HEIGHT + 2 * self.PADDING)
            image.obj.move_to_index(0)
        return self.background

    def show_on(self, page: Page) -> None:
        self.page = page
        page.shell.banners.set_floating(True)
        root = self.root
        root.set_parent(page.root)
        root.set_y(0)
        root.add_flag(lv.obj.FLAG.IGNORE_LAYOUT | lv.obj.FLAG.CLICKABLE)
        root.remove_flag(lv.obj.FLAG.GESTURE_BUBBLE)
        widgets.on(root, lv.EVENT.GESTURE, self._gestured)
        widgets.on(root, lv.EVENT.CLICKED, self.finish_typing)
        widgets.on(page.root, lv.EVENT.SIZE_CHANGED, self.keep_field_in_view)

    def close(self) -> None:
        """Takes the widgets off the screen at once. Deleting hundreds would hold up a kill."""
        page, self.page = self.page, None
        if page:
            page.field = None
            page.shell.keyboard.hide()
            page.shell.banners.set_floating(False)
            self.root.set_parent(self._backstage)
        asyncio.create_task(self._sweep(self.widgets))
        self.widgets, self.top_level, self._named = {}, [], {}

    def find(self, key: object) -> Widget:
        """By id or by name."""
        widget = self.widgets.get(key) if type(key) is int else None
        if isinstance(key, str):
            widget = self._named.get(key)
        if not widget:
            raise ValueError(f"there is no widget {repr(key)[:MAX_NAME_BYTES]}")
        return widget

    def add(self, kind: type[Widget], parent_key: object, name: object) -> Widget:
        """An entry for a widget that is yet to be built."""
        parent = None if parent_key is None else self.find(parent_key)
        if len(self.widgets) == MAX_WIDGETS:
            raise ValueError(f"an app has at most {MAX_WIDGETS} widgets: delete some, or draw")
        if parent and not parent.flow:
            raise ValueError(f"parent must be a row or a column, not a {parent.kind}")
        if _depth(parent) == MAX_DEPTH:
            raise ValueError(f"widgets nest at most {MAX_DEPTH} deep")
        if not self.page and (self._last_id + 1) % LAID_OUT_AT_ONCE == 0:
            self.root.update_layout()  # No frame does it backstage, and all at once takes long.
        widget = kind(self, self._last_id + 1, parent)
        if name is not None:
            widget.name = checks.text(name, "name", MAX_NAME_BYTES)
            if widget.name in self._named:
                raise ValueError(f"the name {widget.name} is taken")
            self._named[widget.name] = widget
        self._last_id = widget.id
        self.widgets[widget.id] = widget
        (parent.children if parent else self.top_level).append(widget)
        return widget

    def remove(self, widget: Widget) -> None:
        (widget.parent.children if widget.parent else self.top_level).remove(widget)
        self._forget(widget)
        if hasattr(widget, "obj"):  # Its `build` may have failed before making one.
            widget.obj.delete()

    # Input for an app under test. It goes to the app's handlers, and never through LVGL.

    def under(self, x: int, y: int) -> Widget | None:
        """The widget that a finger at this canvas-local point would reach, if any."""
        is_on_screen = max(-x, -y, x - self.WIDTH, y - self.HEIGHT) < self.PADDING
        widget = self._hit(self.top_level, x, y) if is_on_screen else None
        return widget if widget and widget.is_usable else None

    def swipe(self, direction: str) -> bool:
        """False if the app does not listen for swipes."""
        checks.choice(direction, "direction", DIRECTIONS)
        if self.on_swipe:
            self.on_swipe(direction)
        return self.on_swipe is not None

    def enter(self, widget: Widget, value: object) -> None:
        if not widget.is_usable:
            raise ValueError(f"that {widget.kind} is hidden or disabled")
        widget.enter(value)

    async def _sweep(self, leftovers: dict[int, Widget]) -> None:
        for count, id in enumerate(reversed(ascending(leftovers)), 1):  # Children come first.
            leftovers[id].obj.delete()
            if count % SWEPT_AT_ONCE == 0:
                await asyncio.sleep_ms(0)
        self._backstage.delete()

    def _hit(self, siblings: list[Widget], x: int, y: int) -> Widget | None:
        for widget in reversed(siblings):
            left, top, width, height = self.box(widget.obj)
            if widget.is_visible and 0 <= x - left < width and 0 <= y - top < height:
                found = self._hit(widget.children, x, y)
                if found or widget.takes_touch():
                    return found or widget
        return None

    def _gestured(self) -> None:
        finger = lv.indev_active()
        ways = (lv.DIR.LEFT, lv.DIR.RIGHT, lv.DIR.TOP, lv.DIR.BOTTOM)
        if self.swipe(DIRECTIONS[ways.index(finger.get_gesture_dir())]):
            finger.wait_release()  # What lies under the finger gets no tap.

    def _forget(self, widget: Widget) -> None:
        for child in widget.children:
            self._forget(child)
        for budget in widget.holds:
            self.held[budget] -= widget.holds[budget]
        for handler in widget.handlers.values():
            handler.release()
        if widget.field:
            self.forget_field(widget.field)
        del self.widgets[widget.id]
        if widget.name is not None:
            del self._named[widget.name]


def _depth(widget: Widget | None) -> int:
    return 1 + _depth(widget.parent) if widget else 0
