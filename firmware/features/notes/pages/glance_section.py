"""The pinned list, on the home screen."""

from typing import TYPE_CHECKING

from firmware.features.notes.declared import PINNED_NOTE
from memory.notes import FOLDER, Notes, title
from system import files, text
from system.errors import Failure
from system.events import SETTINGS_CHANGED
from ui import glance, icons, theme

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

_MAX_ITEMS = 3
_MAX_ITEM_BYTES = 120


def build(page: Page, parts: Parts, home: glance.Glance) -> None:
    def rows() -> list[glance.Row]:
        def open_list() -> None:
            page.shell.open("notes", file)

        file = parts.settings[PINNED_NOTE]
        try:
            items = _unticked(parts.feature(Notes).whole(file)) if file else None
        except Failure:  # It is gone, or is no longer text.
            items = None
        if items is None:
            return []
        name = title(file) + ("" if items else ": all done")
        if len(items) > _MAX_ITEMS:
            items[_MAX_ITEMS - 1 :] = [items[_MAX_ITEMS - 1] + ", …"]
        listed = [glance.Row(item, open_list, "", icons.UNCHECKED, theme.MUTED) for item in items]
        return [glance.Row(name, open_list, icon=icons.PIN)] + listed

    def notice(path: str, only_grew: bool) -> None:
        if path.startswith(FOLDER) and parts.settings[PINNED_NOTE]:
            card.asked_in = None
            home.renew()

    card = home.add(glance.LIST, rows, (SETTINGS_CHANGED,))
    page.on_close(files.watch(notice))


def _unticked(note: str) -> list[str]:
    """The first few, and one more if there is one."""
    from memory.lists import Line

    items: list[str] = []
    for raw in note.split("\n"):
        if len(items) > _MAX_ITEMS:
            break
        if raw and not raw.startswith("- [x] "):  # Spares parsing a long run of these.
            line = Line(raw)
            if line.kind in ("item", "prose") and not line.is_ticked:
                items.append(text.clip(line.text, _MAX_ITEM_BYTES))
    return items
