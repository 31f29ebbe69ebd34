"""The Notes app: every note, and the form for a new one."""

from typing import TYPE_CHECKING, Callable

from firmware.features.notes import commands
from firmware.features.notes.declared import PINNED_NOTE
from memory.notes import FOLDER, MAX_NAME_BYTES, Notes, title
from ui import icons, theme, widgets
from ui.field import TextField
from ui.following import complaining, follow
from ui.long_list import LongList

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from ui.page import Page

_NOTE_PAGE = __name__.rpartition(".")[0] + ".note"
_PITCH = theme.TOUCH_LARGE + theme.SPACE_SMALL


def build(page: Page, parts: Parts, opened: str = "") -> None:
    """`opened` is a note to go straight on to."""
    body, shell = page.layout("Notes"), page.shell
    listed: list[str] = []

    def open_note(file: str) -> None:
        shell.push(shell.build, _NOTE_PAGE, file)

    def add_row(holder: lv.obj) -> Callable[[int], None]:
        file = ""
        look = {"bg_color": theme.SURFACE, "pad_hor": theme.SPACE_LARGE, "pad_gap": theme.SPACE_6}
        row = widgets.touchable(holder, lambda: open_note(file), height=theme.TOUCH_LARGE, **look)
        icon = widgets.label(row, "", "icon", theme.ACCENT)
        name = widgets.line(row, "", flex_grow=1)
        widgets.label(row, icons.FORWARD, "icon", theme.MUTED)

        def fill(index: int) -> None:
            nonlocal file
            file = listed[index]
            icon.set_text(icons.PIN if file == parts.settings[PINNED_NOTE] else icons.LIST)
            name.set_text(title(file))

        return fill

    async def draw() -> None:
        if page.is_in_front:
            listed[:] = commands.in_order(parts.settings)
            widgets.show(empty, not listed)
            rows.show(len(listed))

    rows = LongList(body, shell.portrait_size[1], _PITCH, add_row)
    hint = "Ask the agent to “add eggs to my shopping list”, or start a note here."
    empty = widgets.empty_state(body, icons.LIST, "No notes yet", hint)
    widgets.show(empty, False)
    ask_name = page.opener(_ask_name, parts.feature(Notes), open_note)
    widgets.button(page.footer(), "New note", ask_name, flex_grow=1)
    page.on_return = follow(page, lambda path: path.startswith(FOLDER), draw)
    if opened:
        open_note(opened)


def _ask_name(page: Page, notes: Notes, open_note: Callable[[str], None]) -> None:
    async def create() -> None:
        file = commands.create(notes, field.text)
        page.close()
        open_note(file)

    def submit() -> None:
        page.spawn(lambda: complaining(page, create))

    body = page.layout("New note")
    field = TextField(page, body, "Name", max_chars=MAX_NAME_BYTES, on_enter=submit)
    widgets.button(page.footer(), "Create", submit, flex_grow=1)
    page.focus(field)
