"""The first run: Wi-Fi, then a model. It ends as soon as there is a model, however it came."""

from typing import TYPE_CHECKING, Any

from ui import icons, theme, widgets
from ui.settings import model, wifi

if TYPE_CHECKING:
    from ui.page import Page

WELCOME = "An agent that lives on this device. Connect it to Wi-Fi and a model, and start talking."


def build(page: "Page", parts: Any) -> None:
    def finish() -> None:
        page.shell.open("chat")
        parts.settings.set("setup_done", True)

    def choose_model() -> None:
        page.push(model.build, parts)

    def start() -> None:
        page.push(_connect, parts, choose_model)

    def on_event(event: dict[str, Any]) -> None:
        if event["kind"] == "settings_changed":
            if parts.model.is_configured or "setup_done" in event["keys"]:
                finish()
        elif event["kind"] == "status":
            status.set_text(page.shell.status_bar.status)

    welcome = widgets.empty_state(page.root, icons.MODEL, "Welcome to tabclaw", WELCOME)
    widgets.styled(welcome, pad_hor=64)
    status = widgets.paragraph(welcome, page.shell.status_bar.status, "small", theme.ACCENT)
    buttons = widgets.column(page.root, pad_all=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
    widgets.button(buttons, "Get started", start)
    widgets.button(buttons, "Skip for now", finish, "secondary")
    page.on_event(on_event)


def _connect(page: "Page", parts: Any, go_on: Any) -> None:
    wifi.build(page, parts, on_joined=go_on)
    widgets.button(page.footer(), "Continue", go_on)
