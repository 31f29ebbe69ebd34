"""The widgets that take a value from the user."""

from typing import TYPE_CHECKING, Any, cast

import lvgl as lv

from apps.runtime import checks
from apps.runtime.view import look
from apps.runtime.view.basic import make_scrollable
from apps.runtime.view.widget import Widget
from ui import theme, widgets
from ui.field import TextField

if TYPE_CHECKING:
    from ui.page import Page

MAX_SLIDER_VALUE = 1_000_000
MAX_TYPED_CHARS = 1000
MAX_LIST_ITEMS = 100
MAX_ITEM_BYTES = 200
LIST_HEIGHT = 480


class _Control(Widget):
    """A thin control in the middle of a box that a finger can hit."""

    keeps_finger = True
    _control: lv.obj

    def takes_touch(self) -> bool:
        return True

    def set_enabled(self, is_enabled: bool) -> None:
        super().set_enabled(is_enabled)
        self._control.set_state(lv.STATE.DISABLED, not is_enabled)

    def enter(self, value: object) -> None:
        self.set_value(value)
        self._changed()

    def _watch(self, value: object, on_change: object) -> None:
        self.set_value(value)
        self.listen("on_change", on_change)
        self._control.remove_flag(lv.obj.FLAG.GESTURE_BUBBLE)  # Dragging it is not a swipe.
        widgets.on(self._control, lv.EVENT.VALUE_CHANGED, self._changed)

    def _changed(self) -> None:
        self.tell("on_change", self.value)


class Slider(_Control):
    kind = "slider"

    def build(
        self,
        holder: lv.obj,
        value: object = None,
        min: object = 0,
        max: object = 100,
        on_change: Any = None,
    ) -> None:
        self._low = checks.integer(min, "min", -MAX_SLIDER_VALUE, MAX_SLIDER_VALUE)
        self._high = checks.integer(max, "max", self._low + 1, MAX_SLIDER_VALUE + 1)
        self.obj = widgets.row(holder, height=theme.TOUCH_MIN, pad_hor=theme.SPACE_6)
        self._control = widgets.slider(self.obj, self._low, self._high, self._low)
        self._watch(self._low if value is None else value, on_change)

    @property
    def value(self) -> int:
        return int(self._control.get_value())

    def set_value(self, value: object) -> None:
        self._control.set_value(checks.integer(value, "value", self._low, self._high), False)

    def tint(self, color: int) -> None:
        self._control.set_style_bg_color(lv.color_hex(color), lv.PART.INDICATOR)

    def tap(self, x: int, y: int) -> None:
        left, _, width, _ = self.stage.box(self._control)
        share = max(0, min(width, x - left)) / max(1, width)
        self.enter(self._low + share * (self._high - self._low))


class Switch(_Control):
    kind = "switch"
    fills_column = False

    def build(self, holder: lv.obj, value: object = False, on_change: object = None) -> None:
        self.obj = widgets.centered(
            holder, width=theme.TOUCH_LARGE + theme.SPACE_2, height=theme.TOUCH_MIN
        )
        self._control = widgets.switch(self.obj)
        self._control.set_ext_click_area(16)
        self._watch(value, on_change)

    @property
    def value(self) -> bool:
        return bool(self._control.has_state(lv.STATE.CHECKED))

    def set_value(self, value: object) -> None:
        self._control.set_state(lv.STATE.CHECKED, bool(value))

    def tint(self, color: int) -> None:
        self._control.set_style_bg_color(lv.color_hex(color), lv.PART.INDICATOR | lv.STATE.CHECKED)

    def tap(self, x: int, y: int) -> None:
        self.enter(not self.value)


class TextArea(Widget):
    kind = "textarea"
    keeps_finger = True
    field: TextField

    def build(
        self,
        holder: lv.obj,
        text: object = "",
        placeholder: object = "",
        multiline: object = False,
        on_change: object = None,
        on_submit: object = None,
    ) -> None:
        self.hold("text", MAX_TYPED_CHARS)
        self.field = TextField(
            cast("Page", self.stage),  # It has all that a field with `on_enter` uses.
            holder,
            checks.text(placeholder, "placeholder", MAX_ITEM_BYTES),
            max_chars=MAX_TYPED_CHARS,
            is_multiline=bool(multiline),
            on_enter=self.submit,
            on_change=lambda: self.tell("on_change", self.text),
        )
        self.obj = self.field.frame
        self._area = self.obj.get_child(0)
        self.text_obj = self._area.get_label()
        self.color, self.bg = theme.TEXT, theme.SURFACE
        self.set_text(text)
        self.listen("on_change", on_change)
        self.listen("on_submit", on_submit)

    @property
    def text(self) -> str:
        return self.field.text

    @property
    def value(self) -> str:
        return self.text

    def set_text(self, text: object) -> None:
        text = checks.text(text)
        if len(text) > MAX_TYPED_CHARS:
            raise ValueError(f"a textarea holds at most {MAX_TYPED_CHARS} characters")
        self.field.text = text

    def set_value(self, value: object) -> None:
        self.set_text(value)

    def set_role(self, role: object) -> None:
        super().set_role(role)
        self._area.set_style_text_font(theme.font(look.role(role)), 0)
        self._area.set_height(theme.line_height(self.role))

    def set_enabled(self, is_enabled: bool) -> None:
        super().set_enabled(is_enabled)
        self._area.set_state(lv.STATE.DISABLED, not is_enabled)
        if not is_enabled:
            self.stage.forget_field(self.field)

    def takes_touch(self) -> bool:
        return True

    def enter(self, value: object) -> None:
        """Types the text, and presses Enter."""
        self.set_text(value)
        self.tell("on_change", self.text)
        self.submit()

    def submit(self) -> None:
        self.stage.finish_typing()
        self.tell("on_submit", self.text)


class List(Widget):
    kind = "list"
    keeps_finger = True
    _value: list[str]

    def build(self, holder: lv.obj, items: object = (), on_select: object = None) -> None:
        self.obj = widgets.column(holder, height=LIST_HEIGHT, pad_gap=theme.SPACE_2)
        make_scrollable(self.obj, lv.DIR.VER)
        self._rows: list[tuple[lv.obj, lv.obj]] = []
        self._value = []
        self.set_value(items)
        self.listen("on_select", on_select)

    def set_value(self, value: object) -> None:
        """Rows are kept, and with them the place that the list is scrolled to."""
        items = checks.sequence(value, "items", MAX_LIST_ITEMS)
        items = [checks.text(item, "an item", MAX_ITEM_BYTES) for item in items]
        self.hold("parts", len(items))
        while len(self._rows) > len(items):
            self._rows.pop()[0].delete()
        for index, item in enumerate(items):
            if index == len(self._rows):
                self._add_row(index, item)
            elif item != self._value[index]:
                self._rows[index][1].set_text(item)
        self._value = items

    def tap(self, x: int, y: int) -> None:
        for index, (row, _) in enumerate(self._rows):
            _, top, _, height = self.stage.box(row)
            if top <= y < top + height:
                self.enter(index)

    def enter(self, value: object) -> None:
        self.tell("on_select", checks.integer(value, "the index", 0, len(self._rows) - 1))

    def _add_row(self, index: int, item: str) -> None:
        shape = {"height": theme.TOUCH_MIN, "pad_hor": theme.SPACE_LARGE}
        row = widgets.touchable(
            self.obj, lambda: self.enter(index), bg_color=theme.SURFACE, **shape
        )
        self._rows.append((row, widgets.line(row, item)))
