"""Reading and editing the identity notes, which lie in the device's own flash."""

import asyncio
from typing import TYPE_CHECKING

from memory import editing
from system.errors import Failure
from ui import editor, icons, widgets
from ui.markdown.view import MarkdownView

if TYPE_CHECKING:
    from memory.identity import Note
    from ui.page import Page


def build(page: "Page", note: "Note", purpose: str) -> None:
    body = page.layout(note.title)
    footer = page.footer()
    drafts = page.shell.app.memory
    document = editor.Document(
        note, note.title, note.max_bytes, note.read, lambda text: editing.write(note, text)
    )

    async def draw() -> None:
        body.clean()
        footer.clean()
        try:
            text = note.read()
        except Failure as error:
            widgets.empty_state(body, icons.ALERT, "Cannot be read", str(error))
            return
        action = "Go on editing" if note in drafts else "Edit"
        widgets.button(footer, action, page.opener(editor.build, document), flex_grow=1)
        if not text.strip():
            widgets.empty_state(body, icons.TEXT, "Nothing yet", purpose + ".")
            return
        view = MarkdownView(widgets.card(body))
        view.feed(text + "\n")
        while page.is_in_front and view.draw():
            await asyncio.sleep_ms(0)

    page.on_return = lambda: page.spawn(draw)
    page.spawn(draw)
