"""The first run: Wi-Fi, then a model. It ends as soon as there is a model, however it came."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system import keys
from system.events import SETTINGS_CHANGED, STATUS
from ui import frames, icons, theme, widgets
from ui.banners import Banner
from ui.settings import model, wifi

if TYPE_CHECKING:
    from system.events import SettingsChanged
    from ui.page import Page
    from ui.parts import ScreenParts

WELCOME = "An agent that lives on this device. Connect it to Wi-Fi and a model, and start talking."


def build(page: "Page", parts: ScreenParts) -> None:
    _FirstRun(page, parts)


class _FirstRun:
    def __init__(self, page: Page, parts: ScreenParts) -> None:
        self._page = page
        self._parts = parts
        self._is_attended = False  # Someone at the screen has come as far as the model.
        self._is_elsewhere = False  # A feature's way of setting up is open, and has more to show.
        shell = page.shell
        body = widgets.scroller(page.root)
        welcome = widgets.empty_state(body, icons.MODEL, "Welcome to tabclaw", WELCOME)
        widgets.styled(welcome, pad_hor=theme.SPACE_9)
        status = widgets.paragraph(welcome, shell.status_bar.status, "small", theme.ACCENT)
        buttons = widgets.column(page.root, pad_all=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
        start = page.opener(self._connect, page.opener(self._choose_model))
        widgets.button(buttons, "Get started", start)
        self._offer_ways(buttons)
        widgets.button(buttons, "Skip for now", self._finish, "secondary")
        page.on_turn(lambda: _line_up(buttons, shell.is_landscape))
        page.on_event(SETTINGS_CHANGED, self._finish_if_done)
        page.after((STATUS,), lambda: status.set_text(shell.status_bar.status))

    def _offer_ways(self, parent: lv.obj) -> None:
        page = self._page

        def offer(title: str, module: str, *args: object) -> None:
            def start() -> None:
                go_on = page.opener(self._open_way, module, *args)
                go_on() if self._parts.wifi.state == "online" else page.push(self._connect, go_on)

            widgets.button(parent, title, start, "secondary")

        page.shell.build_sections(page, frames.FIRST_RUN, offer)

    def _connect(self, page: Page, go_on: Callable[[], object]) -> None:
        wifi.build(page, self._parts, on_joined=go_on)
        widgets.button(page.footer(), "Continue", go_on)

    def _choose_model(self, page: Page) -> None:
        self._is_attended = True
        model.build(page, self._parts)
        if page.shell.sections(frames.FIRST_RUN):
            self._offer_ways(page.footer())

    def _open_way(self, page: Page, module: str, *args: object) -> None:
        async def return_from_it() -> None:
            self._is_elsewhere = False
            if self._parts.model.is_configured:
                self._finish()

        self._is_attended = self._is_elsewhere = True
        page.on_close(lambda: self._page.spawn(return_from_it))
        page.shell.build(page, module, *args)

    def _finish_if_done(self, event: SettingsChanged) -> None:
        is_done = self._parts.model.is_configured or keys.SETUP_DONE.key in event["keys"]
        if is_done and not self._is_elsewhere:
            self._finish()

    def _finish(self) -> None:
        shell, settings = self._page.shell, self._parts.settings
        shell.open("chat")
        if self._is_attended and self._parts.model.is_configured:
            shell.build_sections(shell.pages[-1], frames.SETUP)
            if settings[keys.TIMEZONE] == keys.TIMEZONE.default:
                text, choose = "Alarms go by UTC until you do.", self._choose_zone
                banner = Banner(icons.GLOBE, theme.ACCENT, text, "Set your time zone", choose)
                shell.banners.show(keys.TIMEZONE, banner)
        settings.set(keys.SETUP_DONE.key, True)

    def _choose_zone(self) -> None:
        shell = self._page.shell
        shell.push(shell.build, "ui.settings.timezone")


def _line_up(buttons: lv.obj, is_in_a_row: bool) -> None:
    buttons.set_flex_flow(lv.FLEX_FLOW.ROW if is_in_a_row else lv.FLEX_FLOW.COLUMN)
    for index in range(buttons.get_child_count()):
        buttons.get_child(index).set_flex_grow(int(is_in_a_row))
