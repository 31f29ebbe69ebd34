"""What can be done about a turn that fell short: go on with it, or mend its cause."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from agent.setback import LENGTH
from ui import widgets
from ui.chat import rows
from ui.chat.conversation_list import ConversationList, start_new

if TYPE_CHECKING:
    from agent.setback import Setback
    from ui.page import Page
    from ui.parts import ScreenParts

_OF_THE_MODEL = (
    "not_configured auth credit model rate network certificate bad_request server stalled"
)


class Remedies:
    def __init__(
        self,
        page: Page,
        parent: lv.obj,
        parts: ScreenParts,
        setback: Setback,
        resume: Callable[[], object],
    ) -> None:
        self._card = widgets.stack(parent)
        self._card.move_to_index(0)  # Next to the turn that it is about.
        if setback.notice:
            rows.notice(self._card, setback.notice, is_error=True)
        buttons = widgets.row(self._card)
        if remedy := _remedy(page, parts, setback.code):
            widgets.button(buttons, remedy[0], remedy[1], "secondary", flex_grow=1)
        widgets.button(buttons, setback.action, resume, flex_grow=1)

    def refresh(self) -> None:
        pass

    def delete(self) -> None:
        self._card.delete()


def _remedy(page: Page, parts: ScreenParts, code: str) -> tuple[str, Callable[[], object]] | None:
    if code == "clock" or (code == "network" and parts.wifi.state != "online"):
        return "Wi-Fi settings", page.opener(page.shell.build, "ui.settings.wifi")
    if code in _OF_THE_MODEL.split():
        return "Model settings", page.opener(page.shell.build, "ui.settings.model")
    if code == LENGTH and parts.model.is_configured:
        return "Reply settings", page.opener(page.shell.build, "ui.settings.replies")
    if code in ("overflow", "out_of_memory"):
        return "New chat", lambda: start_new(parts.conversations)
    if code == "storage":
        return "Conversations", page.opener(ConversationList, parts)
    return None
