"""What all of an app's widgets share."""

from typing import TYPE_CHECKING, Any, Callable

import lvgl as lv

from apps.runtime import checks
from apps.runtime.view import look
from apps.runtime.view.finger import Finger
from apps.runtime.view.stage import BUDGETS
from ui import theme, widgets

if TYPE_CHECKING:
    from apps.runtime.inbox import Callback
    from apps.runtime.view.stage import Stage
    from ui.field import TextField

    Op = list[Any]  # A canvas's operation: its kind, then that kind's checked fields.

PLACED_WIDTH = 320  # For a widget that has no width of its own, and no flow to give it one.


class Widget:
    """One of an app's widgets. A subclass makes `obj` in `build`, from the app's arguments."""

    build: Callable[..., None]
    obj: lv.obj
    kind = ""
    flow = ""  # "row" or "column", if it takes children.
    fills_column = True
    shares_row = True
    fits_content = False
    centers_text = False
    keeps_finger = False  # It has its own use for presses and drags.
    finger: Finger | None = None
    field: TextField | None = None

    def __init__(self, stage: Stage, id: int, parent: "Widget | None") -> None:
        self.stage = stage
        self.id = id
        self.parent = parent
        self.name: str | None = None
        self.children: list[Widget] = []
        self.text_obj: lv.obj | None = None
        self.role = "body"
        self.color: int | None = None
        self.bg: int | None = None
        self.ops: list[Op] = []
        self.handlers: dict[str, Callback] = {}
        self.holds: dict[str, int] = {}  # Its share of the app's budgets.
        self.is_visible = self.is_enabled = True
        self.is_snug = False  # As wide as its children, so they cannot fill it.
        self._has_width = self._is_placed = self._takes_taps = False
        self._text: str | None = None
        self._value: object = None

    @property
    def text(self) -> str | None:
        return self._text

    @property
    def value(self) -> object:
        return self._value

    def hold(self, budget: str, amount: int) -> None:
        """Makes `amount` the widget's share of a budget."""
        self.stage.held[budget], self.holds[budget] = self.require_room(budget, amount), amount

    def require_room(self, budget: str, amount: int) -> int:
        """What the app would hold with that share."""
        limit, what = BUDGETS[budget]
        total = self.stage.held[budget] - self.holds.get(budget, 0) + amount
        if total > limit:
            raise ValueError(f"an app has at most {limit} {what}")
        return total

    def set_text(self, text: object) -> None:
        label = self.require_text()
        text = checks.text(text)
        if text != self._text:
            self.hold("text", len(text.encode()))
            self._text = text
            label.set_text(text)

    def set_value(self, value: object) -> None:
        raise ValueError(f"a {self.kind} has no value")

    def set_role(self, role: object) -> None:
        label = self.require_text()
        self.role = look.role(role)
        label.set_style_text_font(theme.font(self.role), 0)

    def require_text(self) -> lv.obj:
        if not self.text_obj:
            raise ValueError(f"a {self.kind} has no text")
        return self.text_obj

    def set_color(self, color: object, bg: object) -> None:
        if color is not None:
            self.color = look.color(color)
            self.tint(self.color)
        if bg is not None:
            self.bg = look.color(bg)
            look.fill(self.obj, self.bg)

    def tint(self, color: int) -> None:
        if self.text_obj:
            widgets.set_color(self.text_obj, color)

    def set_pos(self, x: object, y: object) -> None:
        self.obj.set_pos(look.position(x, "x"), look.position(y, "y"))
        if not self._is_placed:
            self._is_placed = True
            self.obj.add_flag(lv.obj.FLAG.IGNORE_LAYOUT)
            self.choose_width()

    def set_size(self, width: object, height: object) -> None:
        if width is not None:
            self.obj.set_width(look.size(width, "w"))
            self.is_snug, self._has_width = width == "fit", True
            if self.parent and self.parent.flow == "row":
                self.obj.set_flex_grow(int(width == "fill"))
        if height == "fill" and not self._is_placed and self._parent_flow() == "column":
            self.obj.set_flex_grow(1)  # What its siblings leave.
        elif height is not None:
            self.obj.set_height(look.size(height, "h"))

    def choose_width(self) -> None:
        """What suits the place that it is in, unless the app gave it a width."""
        if self._has_width or not self.fills_column:
            return
        is_loose = self._is_placed or bool(self.parent and self.parent.is_snug)
        if not is_loose and self._parent_flow() == "column":
            self.obj.set_width(widgets.FULL)
        elif not is_loose and self.shares_row:
            self.obj.set_flex_grow(1)
        else:
            self.is_snug = self.fits_content
            self.obj.set_width(widgets.FIT if self.fits_content else PLACED_WIDTH)

    def set_visible(self, is_visible: bool) -> None:
        self.is_visible = is_visible
        widgets.show(self.obj, is_visible)

    def set_enabled(self, is_enabled: bool) -> None:
        self.is_enabled = is_enabled
        self.obj.set_state(lv.STATE.DISABLED, not is_enabled)
        self.obj.set_style_opa(lv.OPA.COVER if is_enabled else lv.OPA._40, 0)

    @property
    def is_usable(self) -> bool:
        return self.is_visible and self.is_enabled and (not self.parent or self.parent.is_usable)

    def listen(self, event: str, handler: object) -> None:
        handler = None if handler is None else checks.callback(handler, event)
        if event in self.handlers:
            self.handlers.pop(event).release()
        if handler:
            self.handlers[event] = handler

    def listen_for_taps(self, handler: object) -> None:
        self.listen("on_tap", handler)
        if handler and not self._takes_taps:
            self._takes_taps = True
            widgets.on_tap(self.obj, lambda: self.tap(*self.stage.finger()))

    def listen_for_finger(self, event: str, handler: object) -> None:
        if self.keeps_finger:
            raise ValueError(f"a {self.kind} has its own use for the finger, so no {event}")
        self.listen(event, handler)
        if handler and not self.finger:
            self.finger = Finger(self)
        # A drag is then no swipe, and scrolls nothing.
        passed_on = lv.obj.FLAG.GESTURE_BUBBLE | lv.obj.FLAG.SCROLL_CHAIN
        self.obj.set_flag(passed_on, "on_drag" not in self.handlers)

    def whereabouts(self, x: int, y: int) -> tuple[int, ...]:
        """What its handlers are told of a touch at this canvas-local point."""
        return ()

    def tell(self, event: str, *arguments: object) -> None:
        if event in self.handlers and self.is_usable:
            handler = self.handlers[event]
            handler.with_latest(*arguments) if event == "on_change" else handler(*arguments)

    def takes_touch(self) -> bool:
        return bool(self.obj.has_flag(lv.obj.FLAG.CLICKABLE))

    def tap(self, x: int, y: int) -> None:
        """A tap at this canvas-local point, which is within the widget."""
        if not (self.finger and self.finger.is_spent):
            self.tell("on_tap", *self.whereabouts(x, y))

    def enter(self, value: object) -> None:
        """Sets the value as the user would."""
        raise ValueError(f"a {self.kind} takes no value from the user")

    def _parent_flow(self) -> str:
        return self.parent.flow if self.parent else "column"
