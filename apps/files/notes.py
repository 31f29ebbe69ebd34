"""Reading and editing the identity notes, which lie in the device's own flash."""

import asyncio
from typing import TYPE_CHECKING, Callable

from apps.files import origins
from memory import editing, identity
from system.errors import Failure, explain
from ui import icons, keyboard, theme, widgets
from ui.field import TextField
from ui.markdown.view import MarkdownView
from ui.page import FOOTER_HEIGHT, HEADER_HEIGHT, Page

if TYPE_CHECKING:
    from memory.identity import Note


def build(page: "Page", note: "Note", purpose: str) -> None:
    body = page.layout(note.title)
    footer = page.footer()
    drafts = page.shell.app.memory

    async def draw() -> None:
        body.clean()
        footer.clean()
        try:
            text = note.read()
        except Failure as error:
            widgets.empty_state(body, icons.ALERT, "Cannot be read", str(error))
            return
        if note is identity.MEMORY:
            widgets.button(footer, "Origins", page.opener(origins.build), "secondary", flex_grow=1)
        action = "Go on editing" if note in drafts else "Edit"
        widgets.button(
            footer, action, page.opener(_edit, note, lambda: page.spawn(draw)), flex_grow=1
        )
        if not text.strip():
            widgets.empty_state(body, icons.TEXT, "Nothing yet", purpose + ".")
            return
        view = MarkdownView(widgets.card(body))
        view.feed(text + "\n")
        while page.is_in_front and view.draw():
            await asyncio.sleep_ms(0)

    page.spawn(draw)


def _edit(page: "Page", note: "Note", redraw: Callable[[], object]) -> None:
    """Text that is left unsaved waits for the next visit."""
    drafts = page.shell.app.memory
    stored = note.read()
    seen, text = drafts.pop(note, (stored, stored))

    def count() -> None:
        used = len(field.text.encode())
        usage.set_text(f"{used:,} of {note.max_bytes:,} bytes")
        widgets.set_color(usage, theme.DANGER if used > note.max_bytes else theme.MUTED)

    async def save() -> None:
        nonlocal seen
        try:
            if (now := note.read()) != seen:
                field.text, seen = editing.merged(seen, field.text, now), now
                count()
                changed = f"{note.title} has changed meanwhile. Both changes are here now."
                raise Failure("changed", changed, "Check them, then save.")
            await editing.write(note, field.text)
        except (Failure, OSError) as error:
            page.complain(explain(error).message)
        else:
            discard()

    def discard() -> None:
        page.close()
        drafts.pop(note, None)

    def keep_draft() -> None:
        if field.text != seen:
            drafts[note] = seen, field.text
        redraw()

    # As many lines as fit above the keyboard.
    taken = HEADER_HEIGHT + FOOTER_HEIGHT + keyboard.HEIGHT + theme.TOUCH_MIN
    lines = (page.shell.page_height - taken) // theme.line_height("body")
    field = TextField(
        page,
        page.layout("Edit " + note.title),
        "Write here",
        text=text,
        max_chars=max(note.max_bytes, len(text)),
        is_multiline=True,
        lines=(lines, lines),
        enter="Return",
        on_enter=lambda: field.insert("\n"),
        on_change=count,
    )
    usage = widgets.label(page.header, "", "small", pad_right=theme.SPACE_SMALL)
    footer = page.footer()
    widgets.button(footer, "Discard", discard, "secondary", flex_grow=1)
    widgets.button(footer, "Save", lambda: page.spawn(save), flex_grow=1)
    page.on_close(keep_draft)
    count()
    page.focus(field)
