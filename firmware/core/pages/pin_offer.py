"""The last step of set-up, which offers a PIN."""

from typing import TYPE_CHECKING

from firmware.core.lock import Lock
from firmware.core.pages import pin
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from ui.page import Page


def build(chat: Page, parts: SafeParts) -> None:
    if not parts.feature(Lock).has_pin:
        chat.push(_offer, parts.feature(Lock))


def _offer(page: Page, lock: Lock) -> None:
    text = pin.WHAT_IT_DOES + " You can set one later in Settings."
    offer = widgets.empty_state(page.root, icons.LOCK, "Lock it with a PIN?", text)
    widgets.styled(offer, pad_hor=theme.SPACE_LARGE + theme.SPACE_9)
    buttons = widgets.column(page.root, pad_all=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
    widgets.button(buttons, "Set a PIN", page.opener(pin.choose, lock))
    widgets.button(buttons, "Not now", page.close, "secondary")
    page.on_return = lambda: page.close() if lock.has_pin else None
