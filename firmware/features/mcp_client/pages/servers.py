"""The MCP servers whose tools the agent may use."""

from typing import TYPE_CHECKING, Any

from ui import icons, theme, widgets, wording
from ui.field import Field

if TYPE_CHECKING:
    from ui.page import Page

_ABOUT = "An MCP server lends the agent more tools. You approve each call."


def summary(parts: Any) -> str:
    count = len(parts.mcp_servers.all())
    return wording.count(count, "MCP server") if count else "None yet"


def build(page: "Page", parts: Any) -> None:
    body = page.layout("Tool servers")

    def add_row(server: dict[str, Any]) -> None:
        name, origin = server["name"], server["origin"]
        widgets.list_row(body, name, lambda: page.push(_details, parts, server), origin, icons.TOOL)

    def draw() -> None:
        body.clean()
        servers = parts.mcp_servers.all()
        for server in servers:
            add_row(server)
        area = body if servers else widgets.empty_state(body, icons.TOOL, "No servers", _ABOUT)
        widgets.button(area, "Add server", lambda: page.push(_form, parts))

    draw()
    page.after(("settings_changed",), draw)


def _form(page: "Page", parts: Any) -> None:
    body = page.layout("New server")

    def field(caption: str, placeholder: str, **options: Any) -> Field:
        widgets.caption(body, caption)
        return Field(page, body, placeholder, **options)

    fields = (
        field("Name", "home", max_chars=16),
        field("Address", "https://example.com/mcp", max_chars=1000),
        field("Token, if it needs one", "Token", max_chars=4096, is_secret=True),
        field("What it is for, so the agent knows when to use it", "Lights, heating", max_chars=48),
    )

    def save() -> None:
        try:
            parts.mcp_servers.add(*[each.text for each in fields])
        except ValueError as error:
            page.complain(str(error))
        else:
            page.close()

    widgets.button(page.footer(), "Save", save)


def _details(page: "Page", parts: Any, server: dict[str, Any]) -> None:
    name = server["name"]
    body = page.layout(name)
    card = widgets.card(body)
    widgets.paragraph(card, server["origin"])
    token = "A token is saved." if server["has_token"] else "It has no token."
    widgets.paragraph(card, f"{server['summary']}\n{token}".strip(), "small", theme.MUTED)
    outcome = widgets.column(body, pad_gap=theme.SPACE_SMALL)
    busy: list[bool] = []

    async def test() -> None:
        if busy:
            return
        busy.append(True)
        outcome.clean()
        widgets.spinner(widgets.centered(outcome, pad_ver=40))
        try:
            found = await parts.mcp_servers.test(name)
            count = wording.count(len(found["tools"]), "tool")
            title, color = f"{count}, MCP {found['protocol']}", theme.SUCCESS
            detail = "\n".join(tool.split("_", 2)[2] for tool in found["tools"])
        except ValueError as error:
            title, color, detail = "It cannot be used", theme.DANGER, str(error)
        busy.clear()
        outcome.clean()
        result = widgets.card(outcome)
        widgets.paragraph(result, title, "bold", color)
        widgets.paragraph(result, detail, "small", theme.MUTED)

    def remove() -> None:
        page.close()
        parts.mcp_servers.remove(name)

    def ask_to_remove() -> None:
        text = "The agent loses its tools, and its token is erased."
        page.shell.dialog.confirm(f"Remove {name}?", text, "Keep", "Remove", remove)

    widgets.icon_button(page.header, icons.TRASH, ask_to_remove, theme.DANGER)
    widgets.button(page.footer(), "Test", lambda: page.spawn(test))
