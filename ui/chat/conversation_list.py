"""The list of conversations, a page at a time, to open or delete one."""

from typing import TYPE_CHECKING

from agent.events import QUEUE_CHANGED, TURN_FINISHED, TURN_STARTED
from memory.conversations import SESSIONS_CHANGED, Conversations
from system.errors import Failure
from ui import icons, theme, widgets, wording

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts

PAGE_ROWS = 20


def start_new(conversations: Conversations) -> None:
    if conversations.get(conversations.current_id).size:  # An empty one is new enough.
        conversations.new()


class ConversationList:
    def __init__(self, page: "Page", parts: ScreenParts) -> None:
        self._page = page
        self._parts = parts
        self._first = 0
        self._body = page.layout("Conversations")
        widgets.icon_button(page.header, icons.NEW, self._new)
        page.after((SESSIONS_CHANGED, QUEUE_CHANGED, TURN_STARTED, TURN_FINISHED), self._fill)
        self._fill()

    def _fill(self) -> None:
        summaries = self._parts.conversations.summaries(self._first + PAGE_ROWS + 1)
        self._first = min(self._first, (len(summaries) - 1) // PAGE_ROWS * PAGE_ROWS)
        self._body.clean()
        if self._first:
            widgets.button(self._body, "Newer", lambda: self._turn_page(-1), "secondary")
        for summary in summaries[self._first : self._first + PAGE_ROWS]:
            self._add_row(summary["id"], summary["title"], summary["updated"])
        if self._first + PAGE_ROWS < len(summaries):
            widgets.button(self._body, "Older", lambda: self._turn_page(1), "secondary")

    def _turn_page(self, direction: int) -> None:
        self._first += direction * PAGE_ROWS
        self._fill()
        self._body.scroll_to_y(0, False)

    def _add_row(self, id: int, title: str, updated: int) -> None:
        held = self._parts.backlog.held_in(id)
        if self._parts.agent.turn_in(id):
            detail = "Working…"
        else:
            detail = held[0].status if held else wording.when(self._parts.clock, updated)
        row = widgets.list_row(self._body, title, lambda: self._open(id), detail, mark="")
        widgets.styled(row, pad_right=theme.SPACE_3, pad_ver=theme.SPACE_3)
        if id == self._parts.conversations.current_id:
            widgets.styled(row, outline_width=theme.HAIRLINE, outline_color=theme.PRIMARY)
        widgets.icon_button(row, icons.TRASH, lambda: self._confirm_delete(id, title), theme.MUTED)

    def _new(self) -> None:
        self._page.close()
        start_new(self._parts.conversations)

    def _open(self, id: int) -> None:
        self._parts.conversations.select(id)
        self._page.close()

    def _confirm_delete(self, id: int, title: str) -> None:
        def delete() -> None:
            try:
                self._parts.agent.delete_session(id)
            except Failure as refusal:
                banners, agent = self._page.shell.banners, self._parts.agent
                banners.error(refusal.message, self._page, lambda: agent.turn_in(id))

        text = f"“{title}” will be gone for good."
        self._page.shell.dialog.confirm("Delete this conversation?", text, "Keep", "Delete", delete)
