"""The Memory app: each entry with its origin, and the page that corrects or forgets one."""

from typing import TYPE_CHECKING

import lvgl as lv

from firmware.features.memory import review
from memory import editing, identity
from memory.facts import MAX_ENTRY_BYTES, Facts
from system import text
from system.pacing import Pacer
from ui import editor, icons, theme, widgets
from ui.field import TextField
from ui.following import complaining, follow

if TYPE_CHECKING:
    from firmware.parts import Parts
    from system.shapes import JsonIn
    from ui.page import Page

_MAX_SHOWN_BYTES = 300
_CHATS = "It may also recall what you said in a conversation, until you delete that."


def build(page: Page, parts: Parts) -> None:
    body = page.layout("Memory")
    starts = [""]  # Of each page up to the one that is shown.
    shown: object = None

    def turn(new_starts: list[str]) -> None:
        starts[:] = new_starts
        body.scroll_to_y(0, False)
        redraw()

    async def draw() -> None:
        nonlocal shown
        if not page.is_in_front:
            return
        query, pacer = search.text.strip(), Pacer()
        listed, following = await review.page(query, starts[-1])
        if not listed and len(starts) > 1:
            turn(starts[:-1])
            return
        if shown == (listed, following, bool(query)):
            return
        shown, scrolled, group = (listed, following, bool(query)), body.get_scroll_y(), ""
        rows.clean()
        widgets.show(empty, not listed and not query)
        widgets.show(search.frame, listed or query)
        for entry in listed:
            if entry["group"] != group:
                widgets.caption(rows, group := entry["group"])
            _add_row(page, rows, Facts(parts.clock), entry)
            await pacer.rest()
        buttons = widgets.row(rows)
        for title, leads_to in (("Previous", starts[:-1]), ("More", starts + [following])):
            if leads_to and (title == "Previous" or following):
                action = lambda leads_to=leads_to: turn(leads_to)  # noqa: E731
                widgets.button(buttons, title, action, "secondary", flex_grow=1)
        if not following and (listed or query):
            widgets.caption(rows, _CHATS if listed else "No entry has those words.")
        if scrolled:
            body.update_layout()
            body.scroll_to_y(scrolled, False)

    note = identity.MEMORY
    whole = editor.Document(
        note, "long-term memory", note.max_bytes, note.read, lambda new: editing.write(note, new)
    )
    widgets.icon_button(page.header, icons.PENCIL, page.opener(editor.build, whole))
    search = TextField(page, body, "Search", max_chars=80, on_change=lambda: turn([""]))
    rows = widgets.stack(body)
    empty = widgets.empty_state(
        body, icons.BOOK, "Nothing yet", "Ask the agent to remember a fact."
    )
    widgets.show(empty, False)
    page.on_return = redraw = follow(page, review.holds_entries, draw)


def _add_row(page: Page, rows: lv.obj, facts: Facts, entry: JsonIn) -> None:
    look = {"pad_hor": theme.SPACE_LARGE, "pad_ver": theme.ROW_PAD, "bg_color": theme.SURFACE}
    row = widgets.touchable(rows, page.opener(_correct, facts, entry), **look)
    texts = widgets.column(row, flex_grow=1, pad_gap=theme.TEXT_GAP)
    widgets.paragraph(texts, text.clip(entry["text"], _MAX_SHOWN_BYTES))
    widgets.paragraph(texts, entry["origin"], "small", theme.MUTED)
    widgets.label(row, icons.FORWARD, "icon", theme.MUTED)


def _correct(page: Page, facts: Facts, entry: JsonIn) -> None:
    def change(new: str | None) -> None:
        async def apply() -> None:
            if new != entry["text"]:
                await review.change(facts, entry["entry"], new)
            page.close()

        page.spawn(lambda: complaining(page, apply))

    def ask_forget() -> None:
        warning = "The agent no longer sees it, in old conversations either."
        page.shell.dialog.confirm("Forget this?", warning, "Keep", "Forget", lambda: change(None))

    body = page.layout(entry["group"])
    field = TextField(
        page,
        body,
        text=entry["text"],
        max_chars=MAX_ENTRY_BYTES,
        is_multiline=True,
        lines=(3, 8),
        on_enter=lambda: change(field.text),
    )
    widgets.caption(body, entry["origin"])
    footer = page.footer()
    widgets.button(footer, "Forget", ask_forget, "secondary", flex_grow=1)
    widgets.button(footer, "Save", lambda: change(field.text), flex_grow=1)
    page.focus(field, with_keyboard=False)
