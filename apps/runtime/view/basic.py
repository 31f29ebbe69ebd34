"""Labels, buttons and the boxes that lay them out."""

import lvgl as lv

from apps.runtime import checks
from apps.runtime.view import look
from apps.runtime.view.widget import Widget
from ui import theme, widgets


class Label(Widget):
    kind = "label"
    shares_row = False
    fits_content = True

    def build(
        self, holder: lv.obj, text: object = "", role: object = "body", align: object = None
    ) -> None:
        self.obj = self.text_obj = widgets.label(holder, "", text_line_space=theme.LINE_GAP)
        self.color = theme.TEXT
        self.set_text(text)
        self.set_role(role)
        if align or (self.parent and self.parent.centers_text):
            side = look.text_align(align or "center").upper()
            self.obj.set_style_text_align(getattr(lv.TEXT_ALIGN, side), 0)


class Button(Widget):
    kind = "button"
    fits_content = True

    def build(
        self, holder: lv.obj, text: object = "", on_tap: object = None, kind: object = "primary"
    ) -> None:
        kind = checks.choice(kind, "kind", widgets.BUTTONS)
        self.obj = widgets.button(holder, "", lambda: self.tap(0, 0), kind, pad_hor=theme.SPACE_6)
        self._takes_taps = True
        self.text_obj = self.obj.get_child(0)
        self.bg, self.color = widgets.BUTTONS[kind]
        self.role = "bold"
        self.set_text(text)
        self.listen("on_tap", on_tap)

    def choose_width(self) -> None:
        super().choose_width()
        self.obj.set_style_min_width(0 if self._has_width else theme.TOUCH_MIN, 0)

    def set_size(self, width: object, height: object) -> None:
        super().set_size(width, height)
        self.choose_width()


class Column(Widget):
    kind = flow = "column"
    fits_content = True

    def build(
        self,
        holder: lv.obj,
        gap: object = theme.SPACE_SMALL,
        pad: object = 0,
        align: object = None,
        justify: object = "start",
        scroll: object = False,
    ) -> None:
        is_row = self.flow == "row"
        self.obj = widgets.row(holder) if is_row else widgets.column(holder)
        align = align or ("center" if is_row else "start")
        across = look.flex_place(align, "align")
        self.obj.set_flex_align(look.flex_place(justify, "justify"), across, across)
        self.obj.set_style_pad_gap(look.length(gap, "gap"), 0)
        self.obj.set_style_pad_all(look.length(pad, "pad"), 0)
        self.centers_text = align == "center" and not is_row
        if scroll:
            make_scrollable(self.obj, lv.DIR.HOR if is_row else lv.DIR.VER)


class Row(Column):
    kind = flow = "row"


def make_scrollable(obj: lv.obj, direction: int) -> None:
    obj.add_flag(lv.obj.FLAG.CLICKABLE | lv.obj.FLAG.SCROLLABLE)
    obj.set_scroll_dir(direction)
    widgets.with_scrollbar(obj)
