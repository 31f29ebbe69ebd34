"""The MCP servers whose tools the agent may use."""

from typing import TYPE_CHECKING

from firmware.features.mcp_client.servers import Servers
from system.errors import Failure
from system.events import SETTINGS_CHANGED
from ui import icons, theme, widgets, wording
from ui.field import TextField

if TYPE_CHECKING:
    from firmware.features.mcp_client.servers import ServerFacts
    from firmware.parts import Parts
    from ui.page import Page

_ABOUT = "An MCP server lends the agent more tools. You approve each call."


def summary(parts: Parts) -> str:
    count = len(parts.feature(Servers).all())
    return wording.count(count, "MCP server") if count else "None yet"


def build(page: Page, parts: Parts) -> None:
    body, servers = page.layout("Tool servers"), parts.feature(Servers)

    def add_row(server: ServerFacts) -> None:
        name, at = server["name"], server["origin"]
        widgets.list_row(body, name, page.opener(_details, servers, server), at, icons.TOOL)

    def draw() -> None:
        body.clean()
        listed = servers.all()
        for server in listed:
            add_row(server)
        area = body if listed else widgets.empty_state(body, icons.TOOL, "No servers", _ABOUT)
        widgets.button(area, "Add server", page.opener(_form, servers))

    draw()
    page.after((SETTINGS_CHANGED,), draw)


def _form(page: Page, servers: Servers) -> None:
    body = page.layout("New server")

    def field(caption: str, placeholder: str, max_chars: int, is_secret: bool = False) -> TextField:
        widgets.caption(body, caption)
        return TextField(page, body, placeholder, max_chars=max_chars, is_secret=is_secret)

    fields = (
        field("Name", "home", max_chars=16),
        field("Address", "https://example.com/mcp", max_chars=1000),
        field("Token, if it needs one", "Token", max_chars=4096, is_secret=True),
        field("What it is for, so the agent knows when to use it", "Lights, heating", max_chars=48),
    )

    def save() -> None:
        try:
            servers.add(*[each.text for each in fields])
        except Failure as error:
            page.complain(str(error))
        else:
            page.close()

    widgets.button(page.footer(), "Save", save)


def _details(page: Page, servers: Servers, server: ServerFacts) -> None:
    name = server["name"]
    body = page.layout(name)
    card = widgets.card(body)
    widgets.paragraph(card, server["origin"])
    token = "A token is saved." if server["has_token"] else "It has no token."
    widgets.paragraph(card, f"{server['summary']}\n{token}".strip(), "small", theme.MUTED)
    outcome = widgets.stack(body)
    is_testing = False

    async def test() -> None:
        nonlocal is_testing
        if is_testing:
            return
        is_testing = True
        outcome.clean()
        widgets.spinner(widgets.centered(outcome, pad_ver=theme.SPACE_10))
        try:
            protocol, tools = await servers.test(name)
            count = wording.count(len(tools), "tool")
            title, color = f"{count}, MCP {protocol}", theme.SUCCESS
            detail = "\n".join(tool.split("_", 2)[2] for tool in tools)
        except Failure as error:
            title, color, detail = "It cannot be used", theme.DANGER, str(error)
        is_testing = False
        outcome.clean()
        result = widgets.card(outcome)
        widgets.paragraph(result, title, "bold", color)
        widgets.paragraph(result, detail, "small", theme.MUTED)

    def remove() -> None:
        page.close()
        servers.remove(name)

    def ask_to_remove() -> None:
        text = "The agent loses its tools, and its token is erased."
        page.shell.dialog.confirm(f"Remove {name}?", text, "Keep", "Remove", remove)

    widgets.icon_button(page.header, icons.TRASH, ask_to_remove, theme.DANGER)
    widgets.button(page.footer(), "Test", lambda: page.spawn(test))
