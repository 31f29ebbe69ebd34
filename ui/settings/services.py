"""The AI services page: the model, and the sections that features add."""

from typing import TYPE_CHECKING

from agent.providers.roster import Roster
from system.events import SETTINGS_CHANGED
from ui import frames, icons, widgets
from ui.settings import model, replies
from ui.settings.model import summary as summary

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts


def build(page: Page, parts: ScreenParts) -> None:
    body = page.layout("AI services")

    def draw() -> None:
        body.clean()
        name = summary(parts)
        if parts.model.has_others:
            model.add_rows(page, body, parts, Roster(parts.settings), lambda: None)
            name = "Add one, or choose the fallback"
        widgets.list_row(body, "Model", page.opener(model.build, parts), name, icons.MODEL)
        if parts.model.is_configured:
            opener, detail = page.opener(replies.build, parts), replies.summary(parts)
            widgets.list_row(body, "Replies", opener, detail, icons.CHAT)
        page.shell.build_sections(page, frames.AI_SERVICES, body)

    draw()
    page.after((SETTINGS_CHANGED,), draw)
