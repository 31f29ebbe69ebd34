"""The MCP servers whose tools the agent may use."""

from typing import TYPE_CHECKING

from firmware.features.mcp_client.servers import Servers
from system.errors import Failure
from system.events import SETTINGS_CHANGED
from ui import icons, theme, widgets, wording
from ui.field import TextField, refuse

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
        widgets.list_row(body, name, page.opener(_details, parts, name), at, icons.TOOL)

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

    name = field("Name", "home", max_chars=16)
    url = field("Address", "https://example.com/mcp", max_chars=1000)
    token = field("Token, unless it needs none or has a sign-in", "Token", 4096, is_secret=True)
    about = field("What it is for, so the agent knows when to use it", "Lights, heating", 48)

    def save() -> None:
        try:
            servers.require_new(name.text)
            servers.add(name.text, url.text, token.text, about.text)
        except Failure as error:
            refuse(page, {"name": name, "url": url, "token": token}, error)
        else:
            page.close()

    widgets.button(page.footer(), "Save", save)


def _details(page: Page, parts: Parts, name: str) -> None:
    body, servers = page.layout(name), parts.feature(Servers)
    card, outcome = widgets.card(body), widgets.stack(body)
    is_testing = False

    def draw() -> None:
        server = next((each for each in servers.all() if each["name"] == name), None)
        if not server:
            page.close()
            return
        card.clean()
        widgets.paragraph(card, server["origin"])
        token = "A token is saved." if server["has_token"] else "It has no token or sign-in."
        about = server["summary"] + "\n" + ("Signed in." if server["signed_in"] else token)
        widgets.paragraph(card, about.strip(), "small", theme.MUTED)
        if server["signed_in"]:
            widgets.button(card, "Sign out", lambda: servers.sign_out(name), "secondary")

    async def test() -> None:
        nonlocal is_testing
        if is_testing:
            return
        is_testing = True
        outcome.clean()
        widgets.spinner(widgets.centered(outcome, pad_ver=theme.SPACE_10))
        try:
            protocol, tools, has_resources = await servers.test(name)
            count = wording.count(len(tools), "tool")
            title, color = f"{count}, MCP {protocol}", theme.SUCCESS
            detail = "\n".join(tool.split("_", 2)[2] for tool in tools)
            detail += "\nIt offers resources too." * has_resources
        except Failure as error:
            title, color, detail = "It cannot be used", theme.DANGER, str(error)
        is_testing = False
        outcome.clean()
        result = widgets.card(outcome)
        widgets.paragraph(result, title, "bold", color)
        widgets.paragraph(result, detail.strip(), "small", theme.MUTED)

    def remove() -> None:
        page.close()
        servers.remove(name)

    def ask_to_remove() -> None:
        text = "The agent loses its tools, and its token or sign-in is erased."
        page.shell.dialog.confirm(f"Remove {name}?", text, "Keep", "Remove", remove)

    widgets.icon_button(page.header, icons.TRASH, ask_to_remove, theme.DANGER)
    footer = page.footer()
    sign_in = page.opener(page.shell.build, __name__.rpartition(".")[0] + ".sign_in", name)
    widgets.button(footer, "Sign in", sign_in, "secondary", flex_grow=1)
    widgets.button(footer, "Test", lambda: page.spawn(test), flex_grow=1)
    page.after((SETTINGS_CHANGED,), draw)
    page.on_return = outcome.clean
    draw()
