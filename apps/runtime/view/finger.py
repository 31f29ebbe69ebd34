"""One finger on one widget: its press, drag, long press and release."""

from typing import TYPE_CHECKING, Any, Protocol

import lvgl as lv

from ui import widgets

if TYPE_CHECKING:
    from apps.runtime.inbox import Callback
    from apps.runtime.view.stage import Stage

    class Touched(Protocol):
        obj: lv.obj
        stage: Stage
        handlers: dict[str, Callback]

        @property
        def is_usable(self) -> bool: ...
        def whereabouts(self, x: int, y: int) -> tuple[int, ...]: ...


EVENTS = ("on_press", "on_release", "on_drag", "on_long_press")
DRAG_PX = 12  # A finger that has moved no further is still making a tap.


class Finger:
    """Turns LVGL's events, or a check's, into calls of the handlers. Points are canvas-local."""

    def __init__(self, widget: Touched) -> None:
        self.is_spent = False  # The latest touch was a drag or a long press, and so is no tap.
        self._widget = widget
        self._at: tuple[int, int] | None = None
        self._is_dragging = False
        obj, point = widget.obj, widget.stage.finger
        obj.add_flag(lv.obj.FLAG.CLICKABLE)
        widgets.on(obj, lv.EVENT.PRESSED, lambda: self.press(*point()))
        widgets.on(obj, lv.EVENT.PRESSING, lambda: self.move(*point()))
        widgets.on(obj, lv.EVENT.LONG_PRESSED, self.linger)
        widgets.on(obj, lv.EVENT.RELEASED, self.lift)
        widgets.on(obj, lv.EVENT.PRESS_LOST, self.lift)  # A swipe has taken the finger.

    def press(self, x: int, y: int) -> None:
        """An app that is far behind misses all of a touch, and never just its end."""
        self.is_spent = self._is_dragging = False
        handlers = self._widget.handlers.values()
        if self._widget.is_usable and all(handler.has_room for handler in handlers):
            self._at = x, y
            self._tell("on_press")

    def move(self, x: int, y: int) -> None:
        handler = self._widget.handlers.get("on_drag")
        if not self._at or not handler:
            return
        dx, dy = x - self._at[0], y - self._at[1]
        if max(abs(dx), abs(dy)) > (0 if self._is_dragging else DRAG_PX) and handler.has_room:
            self._at, self._is_dragging, self.is_spent = (x, y), True, True
            # An app that is slower than the finger gets one call for several moves.
            earlier: tuple[Any, ...] = handler.take_back() or (0, 0, 0, 0)
            left, top, _, _ = self._widget.stage.box(self._widget.obj)
            handler(x - left, y - top, dx + earlier[2], dy + earlier[3])

    def linger(self) -> None:
        if not self._is_dragging and "on_long_press" in self._widget.handlers:
            self.is_spent = True
            self._tell("on_long_press")

    def lift(self) -> None:
        self._tell("on_release")
        self._at = None

    def _tell(self, event: str) -> None:
        if self._at and (handler := self._widget.handlers.get(event)):
            handler.without_fail(*self._widget.whereabouts(*self._at))
