"""The page on which a person edits a text that the agent may change at the same time."""

from typing import Awaitable, Callable

from memory import editing
from system.errors import Failure, explain
from ui import theme, widgets
from ui.bars import HOME_BAR_HEIGHT
from ui.field import TextField
from ui.page import FOOTER_HEIGHT, HEADER_HEIGHT, Page


class Document:
    """What is edited. Its unsaved text is kept under `key`, in the open app's memory."""

    def __init__(
        self,
        key: object,
        title: str,
        max_bytes: int,
        read: Callable[[], str],
        write: Callable[[str], Awaitable[object]],
    ) -> None:
        self.key = key
        self.title = title
        self.max_bytes = max_bytes
        self.read = read
        self.write = write


def build(page: Page, note: Document) -> None:
    """Text that is left unsaved waits for the next visit."""
    drafts = page.shell.app.memory
    stored = note.read()
    seen, text = drafts.pop(note.key, (stored, stored))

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
            await note.write(field.text)
        except (Failure, OSError) as error:
            page.complain(explain(error).message)
        else:
            discard()

    def discard() -> None:
        page.close()
        drafts.pop(note.key, None)

    def keep_draft() -> None:
        if field.text != seen:
            drafts[note.key] = seen, field.text

    def fit() -> None:
        """As many lines as fit above the keyboard, which in landscape takes the header's place."""
        shell = page.shell
        gained = HOME_BAR_HEIGHT if shell.is_landscape else -HEADER_HEIGHT
        taken = FOOTER_HEIGHT + shell.keyboard.height + theme.TOUCH_MIN
        field.set_lines((shell.page_height + gained - taken) // theme.line_height("body"))

    field = TextField(
        page,
        page.layout("Edit " + note.title),
        "Write here",
        text=text,
        max_chars=max(note.max_bytes, len(text)),
        is_multiline=True,
        enter="Return",
        on_enter=lambda: field.insert("\n"),
        on_change=count,
    )
    usage = widgets.label(page.header, "", "small", pad_right=theme.SPACE_SMALL)
    footer = page.footer()
    widgets.button(footer, "Discard", discard, "secondary", flex_grow=1)
    widgets.button(footer, "Save", lambda: page.spawn(save), flex_grow=1)
    page.on_turn(fit)
    page.on_close(keep_draft)
    count()
    page.focus(field)
