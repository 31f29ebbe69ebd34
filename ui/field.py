"""A text field, fed by the on-screen keyboard and by a real one."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system.errors import explain
from system.setting import SettingError
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from ui.page import Page

SECRET = lv.obj.FLAG.USER_1  # Marks a field whose text inspection leaves out, even when revealed.
MAX_LINES = 5
_CURSOR_PX = 3
SAVED_HINT = "Saved. Type to replace it"
MOVED_HINT = "Enter it again for this address"  # A saved key never follows to another server.


class TextField:
    """A text field. `enter` names the keyboard's Enter key, and `on_enter` is what it does."""

    def __init__(
        self,
        page: "Page",
        parent: lv.obj,
        placeholder: str = "",
        *,
        text: str = "",
        max_chars: int = 512,
        is_secret: bool = False,
        is_multiline: bool = False,
        lines: tuple[int, int] = (1, MAX_LINES),
        enter: str = "Done",
        on_enter: Callable[[], object] | None = None,
        on_change: Callable[[], object] | None = None,
    ) -> None:
        self.enter = enter
        self.editable = None if is_secret else self  # Pinyin would show a secret.
        self._page = page
        self._on_enter = on_enter or page.shell.keyboard.hide
        self._on_change = on_change
        self._max_chars = max_chars
        self._is_multiline = is_multiline
        self._lines = lines  # The fewest and the most that it shows.
        self.frame = widgets.row(
            parent,
            bg_color=theme.SURFACE,
            radius=theme.TOUCH_MIN // 2 if is_multiline else theme.RADIUS_CONTROL,
            outline_color=theme.PRIMARY,
            pad_gap=0,
            pad_ver=0 if is_secret else _padding(),  # The eye is as tall as the field.
        )
        self._area = self._build_area(placeholder)
        widgets.on_tap(self._area, lambda: page.focus(self))
        if is_secret:
            self._area.add_flag(SECRET)
            self._area.set_password_mode(True)
            self._area.set_password_show_time(0)
            self._eye = widgets.icon_button(self.frame, icons.SHOW, self._reveal, theme.MUTED)
        self.text = text
        if page.field is None:
            page.field = self
        page.fields.append(self)
        widgets.on(self.frame, lv.EVENT.DELETE, lambda: page.fields.remove(self))

    @property
    def text(self) -> str:
        return str(self._area.get_text())

    @text.setter
    def text(self, text: str) -> None:
        if not text and not self.text:  # Each call below would lay the whole screen out.
            return
        self._area.set_text(text)
        if not text:
            self._area.scroll_to(0, 0, False)

    @property
    def before_cursor(self) -> str:
        return self.text[: self._area.get_cursor_pos()]

    def replace_before_cursor(self, count: int, text: str) -> None:
        """`text` is no longer than the `count` characters that it replaces."""
        whole, end = self.text, self._area.get_cursor_pos()
        self._area.set_text(whole[: end - count] + text + whole[end:])
        self._area.set_cursor_pos(end - count + len(text))
        self._changed()

    def refuse(self, reason: str) -> None:
        """Says what is wrong with this field, and takes the owner to it."""
        self._page.complain(reason)
        self._page.focus(self)

    def set_lines(self, count: int) -> None:
        """Gives a field of several lines a fixed height."""
        self._lines = count, count
        self._fit_height()

    def set_hint(self, placeholder: str) -> None:
        self._area.set_placeholder_text(placeholder)

    def set_focused(self, is_focused: bool) -> None:
        self._area.set_state(lv.STATE.USER_1, is_focused)
        self.frame.set_style_outline_width(theme.HAIRLINE if is_focused else 0, 0)

    def insert(self, text: str) -> None:
        text = "".join(c for c in text if c >= " " or (c == "\n" and self._is_multiline))
        room = self._max_chars - len(self.text)
        if len(text) > room:
            self._page.complain(f"This field holds at most {self._max_chars} characters.")
        self._area.add_text(text[: max(0, room)])
        self._changed()

    def press(self, key: str) -> None:
        """`key` is a name, such as "Enter"."""
        area = self._area
        if key == "Enter":
            self._on_enter()
        elif key in ("Backspace", "Delete"):
            area.delete_char() if key == "Backspace" else area.delete_char_forward()
            self._changed()
        elif key in ("Tab", "Shift+Tab"):
            self._page.focus_next(1 if key == "Tab" else -1)
        elif key in ("Home", "End"):
            area.set_cursor_pos(0 if key == "Home" else lv.TEXTAREA_CURSOR_LAST)
            if key == "Home":  # LVGL may still be on its way to where the cursor was.
                area.scroll_to_y(0, False)
        elif key.startswith("Arrow"):
            getattr(area, "cursor_" + key[len("Arrow") :].lower())()

    def _build_area(self, placeholder: str) -> lv.obj:
        look = {"flex_grow": 1, "pad_hor": theme.SPACE_LARGE}
        area = widgets.bare(lv.textarea(self.frame), look)
        widgets.styled(area, text_font="body", text_color=theme.TEXT)
        widgets.styled(area, lv.PART_TEXTAREA_PLACEHOLDER, text_color=theme.MUTED)
        widgets.styled(
            area,
            lv.PART.CURSOR | lv.STATE.USER_1,
            border_side=lv.BORDER_SIDE.LEFT,
            border_width=_CURSOR_PX,
            border_color=theme.ACCENT,
        )
        if self._is_multiline:
            widgets.on(area.get_label(), lv.EVENT.SIZE_CHANGED, self._fit_height)
        else:
            area.set_one_line(True)
        area.set_height(self._lines[0] * theme.line_height("body"))
        area.set_ext_click_area(_padding())
        area.set_placeholder_text(placeholder)
        return area

    def _fit_height(self) -> None:
        line = theme.line_height("body")
        needed = max(self._area.get_label().get_height(), self._lines[0] * line)
        self._area.set_height(min(needed, self._lines[1] * line))
        if needed <= self._lines[1] * line:  # LVGL followed the cursor while there was less room.
            self._area.scroll_to_y(0, False)

    def _changed(self) -> None:
        if self._on_change:
            self._on_change()

    def _reveal(self) -> None:
        was_hidden = self._area.get_password_mode()
        self._area.set_password_mode(not was_hidden)
        self._eye.get_child(0).set_text(icons.HIDE if was_hidden else icons.SHOW)


def refuse(page: Page, fields: dict[str, TextField], error: Exception, reason: str = "") -> None:
    """Says why a form was refused, at the field that the error names if the form has it."""
    reason = reason or explain(error).message
    if isinstance(error, SettingError) and error.field in fields:
        fields[error.field].refuse(reason.replace(error.field + " must be", "This must be"))
    else:
        page.complain(reason)


def _padding() -> int:
    return (theme.TOUCH_MIN - theme.line_height("body")) // 2
