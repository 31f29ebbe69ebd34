"""The page on which a person allows or refuses what an app asks for."""

import asyncio
from typing import TYPE_CHECKING

import lvgl as lv

from apps.runtime import records
from apps.runtime.screens import emblem
from tools_registry.consent import ALWAYS, DENY, ONCE, Question
from ui import icons, theme, widgets
from ui.banners import Banner
from ui.chat.approval import ARM_AFTER_MS

if TYPE_CHECKING:
    from apps.runtime.library import AppInfo
    from ui.drawing import Drawing
    from ui.page import Page
    from ui.shell import Shell


class PermissionQuestion(Question):
    """The question about an app's wishes. Going back or leaving refuses."""

    def __init__(
        self, shell: Shell, app: AppInfo, is_shown: bool, wishes: list[str], is_once: bool
    ) -> None:
        super().__init__(records.AUDITED_AS, records.permission_action(app.name, wishes))
        self._shell = shell
        self._app = app
        self._is_shown = is_shown
        self._wishes = [wish[0].upper() + wish[1:] for wish in wishes]
        self._yes = ONCE if is_once else ALWAYS
        self._page: Page | None = None

    def show(self) -> None:
        """A hidden app never takes the screen: it shows a banner."""
        if self._is_shown:
            self._open()
        else:
            title = self._app.title + " needs your permission"
            banner = Banner(icons.SHIELD, theme.WARNING, self._wishes[0], title, self._open)
            self._shell.banners.show(self, banner, needs_owner=True)

    def withdraw(self) -> None:
        self._shell.banners.clear(self)
        if self._page:
            self._page.close()

    def _open(self) -> None:
        self._shell.push(self._build)

    def _build(self, page: Page) -> None:
        self._page = page
        page.on_close(lambda: self.settle(DENY))
        body = page.layout("Permission")
        head = widgets.centered(body, pad_ver=theme.SPACE_3, pad_gap=theme.SPACE_LARGE)
        emblem.badge(head, self._app)
        widgets.paragraph(head, self._app.title + " wants to", "title")
        card = widgets.outlined(widgets.card(body, pad_gap=theme.SPACE_6), theme.WARNING)
        for wish in self._wishes:
            row = widgets.row(card, pad_gap=theme.SPACE_6)
            widgets.label(row, icons.SHIELD, "icon", theme.WARNING)
            widgets.paragraph(row, wish, flex_grow=1)
        if self._yes == ONCE:
            widgets.caption(body, "For this time only. The app has to ask again.")
        else:
            widgets.caption(body, "Lasts until the app changes. Undo it in Settings.")

        footer = buttons_below(body)
        widgets.button(footer, "Deny", page.close, "secondary", flex_grow=1)
        allow = widgets.button(footer, "Allow", lambda: self.settle(self._yes), flex_grow=1)
        allow.add_state(lv.STATE.DISABLED)
        page.spawn(lambda: _arm(allow, page.shell.drawing))


def buttons_below(body: lv.obj) -> lv.obj:
    """A row at the end, and not a footer: a yes is out of reach until each wish has been passed."""
    widgets.box(body, height=0, flex_grow=1)
    return widgets.row(body)


async def _arm(button: lv.obj, drawing: Drawing) -> None:
    """Waits for a pause, as an app could invite taps on the very spot where the button is."""
    await asyncio.sleep_ms(ARM_AFTER_MS)
    while (left_ms := ARM_AFTER_MS - drawing.untouched_ms()) > 0:
        await asyncio.sleep_ms(left_ms)
    button.remove_state(lv.STATE.DISABLED)
