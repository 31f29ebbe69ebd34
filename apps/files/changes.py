"""Renaming and deleting, from the page of a file or a folder."""

import asyncio
import os
from typing import TYPE_CHECKING, Callable

from apps.files import card_pages, policy
from system import files
from system.card import remove_text_of
from system.errors import HardwareError
from ui import icons, states, theme, widgets, wording
from ui.field import TextField

if TYPE_CHECKING:
    from system.card import Card
    from ui.page import Page

MAX_NAME_CHARS = 255
MAX_DEPTH = 32  # A damaged card can hold a folder that contains itself.
_IS_FOLDER = 0x4000


def offer(
    page: "Page",
    card: "Card",
    path: str,
    is_folder: bool,
    on_change: Callable[[], object],
    release: Callable[[], object] = lambda: None,
) -> None:
    """Adds the two buttons, if the policy allows. `release` must close the file, if it is open."""
    if not policy.may_change(path):
        return

    def ask_for_name() -> None:
        release()
        page.push(_name_page, card, path, is_folder, finish)

    def ask_to_delete() -> None:
        release()
        name = path.rpartition("/")[2]
        title = "Delete this folder?" if is_folder else "Delete this file?"
        text = f"{name}{' and all that is in it' if is_folder else ''} will be gone for good."
        page.shell.dialog.confirm(title, text, "Keep", "Delete", delete)

    def delete() -> None:
        page.push(_deleting_page, card, path, finish)

    def finish() -> None:
        page.close()
        on_change()

    widgets.icon_button(page.header, icons.PENCIL, ask_for_name)
    widgets.icon_button(page.header, icons.TRASH, ask_to_delete, theme.DANGER)


def rename(card: "Card", path: str, name: str) -> None:
    card.rename(path, policy.child(path.rpartition("/")[0], name))


async def remove(card: "Card", path: str, on_progress: Callable[[int], object]) -> None:
    """A file, or a folder with all that is in it, hidden or not."""
    removed = 0

    async def remove_one(place: str, is_folder: bool, depth: int) -> None:
        nonlocal removed
        if depth > MAX_DEPTH:
            raise HardwareError("bad_path", "That folder is too deep. Delete it on a computer.")
        if is_folder:
            for name, kind, *_ in os.ilistdir(place):  # type: ignore[attr-defined]
                await remove_one(place + "/" + name, kind == _IS_FOLDER, depth + 1)
        os.rmdir(place) if is_folder else os.remove(place)
        removed += 1
        on_progress(removed)
        await asyncio.sleep_ms(0)

    with card:
        try:
            await remove_one(path, files.is_folder(path), 0)
        finally:
            files.announce(path)
        remove_text_of(path)


def _name_page(
    page: "Page", card: "Card", path: str, is_folder: bool, finish: Callable[[], object]
) -> None:
    name = path.rpartition("/")[2]
    base, ending = (name, "") if is_folder else policy.split(name)

    async def apply() -> None:
        typed = field.text.strip()
        if ending and typed.lower().endswith(ending.lower()):
            typed = typed[: -len(ending)]
        rename(card, path, typed and typed + ending)
        finish()

    def save() -> None:
        card_pages.work(page, card, apply)

    body = page.layout("Rename")
    field = TextField(page, body, "Name", text=base, max_chars=MAX_NAME_CHARS, on_enter=save)
    if ending:
        widgets.caption(body, f"It will still end in {ending}")
    widgets.button(page.footer(), "Save", save)
    page.focus(field)


def _deleting_page(page: "Page", card: "Card", path: str, finish: Callable[[], object]) -> None:
    """Leaving it stops the deletion."""
    body = page.layout("Delete")
    progress = states.waiting(body, "Deleting")

    def report(removed: int) -> None:
        progress.set_text(wording.count(removed, "item") + " deleted")

    async def apply() -> None:
        try:
            await remove(card, path, report)
        except HardwareError as error:
            page.shell.banners.error(error.message)
        finally:
            finish()  # Whatever happened, the lists are out of date.

    card_pages.work(page, card, apply)
