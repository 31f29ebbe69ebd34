"""Pairs a desktop agent, with a token that is shown once."""

from typing import TYPE_CHECKING

from system.setting import SettingError
from ui import icons, theme, widgets
from ui.qr import qr_code

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

TITLE = "A desktop agent"
ABOUT = "Use the tools over MCP. Approvals come to you."


def build(page: Page, parts: Parts) -> None:
    body = page.layout("Pair a desktop agent")
    page.topic = "pairing"
    try:
        token = parts.people.issue_token("mcp", "Desktop agent", is_owner=False)
    except SettingError as error:
        widgets.empty_state(body, icons.ALERT, "No room", str(error))
        return
    widgets.caption(body, "Add an MCP server of the type Streamable HTTP, at this address")
    widgets.paragraph(widgets.card(body), (parts.lan.url or "http://…") + "/mcp", "mono")
    widgets.caption(body, "Give it this bearer token, which is shown only now")
    widgets.paragraph(widgets.card(body), token, "mono")
    qr_code(widgets.centered(body, pad_top=theme.SPACE_LARGE), token)
    widgets.button(page.footer(), "Done", page.close)
