"""One note, as a list to tick."""

import asyncio
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from firmware.features.notes import commands, sheets
from firmware.features.notes.declared import PINNED_NOTE
from memory import lists
from memory.notes import FOLDER, MAX_NOTE_BYTES, Notes, title
from system import files, text
from system.events import SETTINGS_CHANGED
from system.pacing import Pacer
from ui import editor, icons, theme, widgets
from ui.field import TextField
from ui.following import complaining, follow

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

_LAST_SHEET = MAX_NOTE_BYTES


def build(page: Page, parts: Parts, file: str) -> None:
    NotePage(page, parts, file)


class NotePage:
    def __init__(self, page: Page, parts: Parts, file: str) -> None:
        self._page = page
        self._notes, self._settings, self._file = parts.feature(Notes), parts.settings, file
        self._number = 0  # Of the sheet that is shown.
        self._rows: list[Row] = []
        self._shows_end = False
        self._in_order = asyncio.Lock()
        body = self._body = page.layout(title(file))
        self._pin = widgets.icon_button(page.header, icons.PIN, self._toggle_pin)
        widgets.icon_button(page.header, icons.PENCIL, self._edit)
        widgets.icon_button(page.header, icons.TRASH, self._ask_delete)
        self._list = widgets.column(body, pad_gap=theme.SPACE_2)
        self._empty = widgets.empty_state(body, icons.LIST, "Nothing on it", "Add an item below.")
        self._clear = widgets.button(
            body, "Clear ticked", lambda: self._change("clear"), "secondary"
        )
        self._pager = page.footer()
        widgets.icon_button(self._pager, icons.BACK, lambda: self._turn(-1))
        self._place = widgets.line(self._pager, "", flex_grow=1, text_align=lv.TEXT_ALIGN.CENTER)
        widgets.icon_button(self._pager, icons.FORWARD, lambda: self._turn(1))
        for widget in (self._empty, self._clear, self._pager):
            widgets.show(widget, False)
        footer = page.footer()
        holder = widgets.box(footer, flex_grow=1)
        self._field = TextField(page, holder, "Add an item", enter="Add", on_enter=self._add)
        widgets.icon_button(footer, icons.PLUS, self._add, bg_color=theme.PRIMARY)
        page.on_return = self._redraw = follow(page, lambda at: at.startswith(FOLDER), self._draw)
        page.after((SETTINGS_CHANGED,), self._redraw)

    async def _draw(self) -> None:
        if not self._page.is_in_front:
            return
        if not files.exists(f"{FOLDER}/{self._file}"):
            self._page.close()
            return
        sheet, pacer = self._sheet(), Pacer()
        self._number = sheet.number
        lines = enumerate(await lists.parse(sheet.read()), sheet.first_line)
        shown = [(at, line) for at, line in lines if line.kind != "blank"]
        is_pinned = self._settings[PINNED_NOTE] == self._file
        widgets.set_color(self._pin.get_child(0), theme.WARNING if is_pinned else theme.TEXT)
        widgets.show(self._empty, not shown)
        widgets.show(self._pager, sheet.count > 1)
        widgets.set_text(self._place, f"Page {sheet.number + 1} of {sheet.count}")
        for row in self._rows[len(shown) :]:
            widgets.show(row.frame, False)
        for place, (at, line) in enumerate(shown):
            if place == len(self._rows):
                self._rows.append(Row(self._list, self._change))
            self._rows[place].show(at, line)
            await pacer.rest()
        widgets.show(self._clear, any(line.is_ticked for _, line in shown))
        if self._shows_end and shown:
            self._body.update_layout()
            self._rows[len(shown) - 1].frame.scroll_to_view_recursive(False)
        self._shows_end = False

    def _sheet(self) -> sheets.Sheet:
        return sheets.Sheet(self._notes, self._file, self._number)

    def _turn(self, step: int) -> None:
        self._number = max(0, self._number + step)
        self._body.scroll_to_y(0, False)
        self._redraw()

    def _change(self, op: str, item: str = "", at: int = 0) -> None:
        async def change() -> None:
            async with self._in_order:
                try:
                    await commands.change(self._notes, self._file, op, item, at)
                except Exception:
                    if op == "add" and not self._field.text:
                        self._field.text = item
                    raise
            if op == "add":
                self._number, self._shows_end = _LAST_SHEET, True
                self._redraw()

        self._page.spawn(lambda: complaining(self._page, change))

    def _add(self) -> None:
        item, self._field.text = self._field.text.strip(), ""
        self._change("add", item) if item else self._page.focus(self._field)

    def _toggle_pin(self) -> None:
        commands.pin(self._settings, self._file, self._settings[PINNED_NOTE] != self._file)

    def _edit(self) -> None:
        sheet = self._sheet()
        key, name = (self._file, sheet.number), title(self._file)
        document = editor.Document(key, name, sheet.max_bytes, sheet.read, sheet.write)
        self._page.push(editor.build, document)

    def _ask_delete(self) -> None:
        self._page.shell.dialog.confirm(
            f"Delete “{title(self._file)}”?",
            "This cannot be undone.",
            "Keep",
            "Delete",
            lambda: commands.delete(self._notes, self._settings, self._file),
        )


class Row:
    """A line of the note. Rows are used again, so that a change redraws only what differs."""

    def __init__(self, parent: lv.obj, change: Callable[[str, str, int], None]) -> None:
        self._change = change
        self._at, self._line = 0, lists.Line("")
        look = {"min_height": theme.TOUCH_MIN, "pad_left": theme.SPACE_6, "pad_gap": theme.SPACE_5}
        self.frame = widgets.touchable(parent, self._tick, bg_color=theme.SURFACE, **look)
        self._box = widgets.label(self.frame, "", "icon")
        self._text = widgets.paragraph(self.frame, "", flex_grow=1, pad_ver=theme.ROW_PAD)
        self._remove = widgets.icon_button(
            self.frame,
            icons.CLOSE,
            lambda: change("remove", self._line.text, self._at),
            theme.MUTED,
        )

    def show(self, at: int, line: lists.Line) -> None:
        was, self._at, self._line = self._line, at, line
        widgets.show(self.frame)
        widgets.set_text(self._text, widgets.printable(text.clip(line.text, sheets.MAX_BYTES)))
        if (line.kind, line.is_ticked) == (was.kind, was.is_ticked):
            return
        is_item = line.kind == "item"
        self.frame.set_style_bg_opa(lv.OPA.COVER if is_item else lv.OPA.TRANSP, 0)
        widgets.show(self._box, is_item)
        widgets.show(self._remove, is_item)
        self._box.set_text(icons.CHECKED if line.is_ticked else icons.UNCHECKED)
        widgets.set_color(self._box, theme.SUCCESS if line.is_ticked else theme.MUTED)
        color = theme.ACCENT if line.kind == "heading" else theme.TEXT
        widgets.set_color(self._text, theme.MUTED if line.is_ticked else color)

    def _tick(self) -> None:
        if self._line.kind == "item":
            self._change("untick" if self._line.is_ticked else "tick", self._line.text, self._at)
