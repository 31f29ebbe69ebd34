"""The first run: Wi-Fi, then a model. It ends as soon as there is a model, however it came."""

from typing import TYPE_CHECKING, Callable

from system import keys
from system.events import SETTINGS_CHANGED, STATUS
from ui import frames, icons, theme, widgets
from ui.settings import model, wifi

if TYPE_CHECKING:
    from system.events import SettingsChanged
    from ui.page import Page
    from ui.parts import ScreenParts

WELCOME = "An agent that lives on this device. Connect it to Wi-Fi and a model, and start talking."


def build(page: "Page", parts: ScreenParts) -> None:
    shell, is_choosing_model = page.shell, False

    def choose_model() -> None:
        nonlocal is_choosing_model
        is_choosing_model = True
        page.push(model.build, parts)

    def finish() -> None:
        shell.open("chat")
        if is_choosing_model and parts.model.is_configured:  # So someone is at the screen.
            shell.build_sections(shell.pages[-1], frames.SETUP)
        parts.settings.set(keys.SETUP_DONE.key, True)

    def finish_if_done(event: SettingsChanged) -> None:
        if parts.model.is_configured or keys.SETUP_DONE.key in event["keys"]:
            finish()

    welcome = widgets.empty_state(page.root, icons.MODEL, "Welcome to tabclaw", WELCOME)
    widgets.styled(welcome, pad_hor=theme.SPACE_LARGE + theme.SPACE_9)
    status = widgets.paragraph(welcome, shell.status_bar.status, "small", theme.ACCENT)
    buttons = widgets.column(page.root, pad_all=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
    start = page.opener(_connect, parts, choose_model)
    widgets.button(buttons, "Get started", start)
    widgets.button(buttons, "Skip for now", finish, "secondary")
    page.on_event(SETTINGS_CHANGED, finish_if_done)
    page.after((STATUS,), lambda: status.set_text(shell.status_bar.status))


def _connect(page: "Page", parts: ScreenParts, go_on: Callable[[], object]) -> None:
    wifi.build(page, parts, on_joined=go_on)
    widgets.button(page.footer(), "Continue", go_on)
