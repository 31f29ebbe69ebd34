"""Pairs a desktop agent, with a token that is shown once."""

from typing import TYPE_CHECKING

from channels.lan.lan import AUTHORITY_PATH
from channels.pages.fingerprint import fingerprint_card
from system.setting import SettingError
from ui import icons, widgets
from ui.qr import qr_code

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

TITLE = "A desktop agent"
ABOUT = "Use the tools over MCP. Approvals come to you."
_TRUST = "Save this file, and have the agent trust it. Most take its path in NODE_EXTRA_CA_CERTS"


def build(page: Page, parts: Parts) -> None:
    body = page.layout("Pair a desktop agent")
    page.topic = "pairing"
    try:
        token = parts.people.issue_token("mcp", "Desktop agent", is_owner=False)
    except SettingError as error:
        widgets.empty_state(body, icons.ALERT, "No room", str(error))
        return
    url = parts.lan.url or "https://…"
    widgets.caption(body, "Add an MCP server of the type Streamable HTTP, at this address")
    widgets.paragraph(widgets.card(body), url + "/mcp", "mono")
    widgets.caption(body, "Give it this bearer token, which is shown only now")
    widgets.paragraph(widgets.card(body), token, "mono")
    widgets.caption(body, _TRUST)
    widgets.paragraph(widgets.card(body), url + AUTHORITY_PATH, "mono")
    fingerprint_card(page, body, parts.lan)
    widgets.caption(body, "The token, to scan")
    qr_code(widgets.centered(body), token)
    widgets.button(page.footer(), "Done", page.close)
