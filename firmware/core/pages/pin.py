"""The page in Settings that sets, changes and removes the PIN."""

from typing import TYPE_CHECKING, Callable

from firmware.core.lock import IDLE_MS, Lock
from system import pin
from system.errors import Failure
from ui import icons, theme, widgets
from ui.banners import Banner
from ui.pin_pad import PinPad

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from ui.page import Page

WHAT_IT_DOES = "A PIN locks the screen, approvals and the USB link. Alarms still ring."
IF_FORGOTTEN = "If you forget it, the only way in is a factory reset."
WHEN = f"It locks at each start, when the screen sleeps, and after {IDLE_MS // 60_000} minutes "
WHEN += "without a touch. "


def summary(parts: SafeParts) -> str:
    return "On" if parts.feature(Lock).has_pin else "Off"


def build(page: Page, parts: SafeParts) -> None:
    body, lock = page.layout("PIN lock"), parts.feature(Lock)

    def draw() -> None:
        body.clean()
        head = widgets.centered(body, pad_ver=theme.SPACE_10, pad_gap=theme.SPACE_SMALL)
        widgets.badge(head, icons.LOCK)
        state = "The PIN is on" if lock.has_pin else "No PIN"
        widgets.paragraph(head, state, "title", pad_top=theme.SPACE_5)
        widgets.paragraph(head, WHAT_IT_DOES, "body", theme.MUTED)
        if lock.has_pin:
            widgets.button(body, "Lock now", lock.lock_all)
            widgets.list_row(body, "Change the PIN", page.opener(_change, lock), icon=icons.KEY)
            widgets.list_row(body, "Remove the PIN", page.opener(_remove, lock), icon=icons.TRASH)
        else:
            widgets.button(body, "Set a PIN", page.opener(choose, lock))
        widgets.caption(body, WHEN + IF_FORGOTTEN)

    draw()
    page.on_return = draw


def choose(page: Page, lock: Lock) -> None:
    _ask_for_new(page, _pad(page, "Set a PIN"), lock)


def _change(page: Page, lock: Lock) -> None:
    _after_current(page, "Change the PIN", lambda pad: _ask_for_new(page, pad, lock))


def _remove(page: Page, lock: Lock) -> None:
    _after_current(page, "Remove the PIN", lambda pad: _store(page, lock, None))


def _after_current(page: Page, title: str, go_on: Callable[[PinPad], None]) -> None:
    def take(digits: str) -> None:
        pin.check(digits)
        go_on(pad)

    pad = _pad(page, title)
    pad.ask("Enter the current PIN", take)


def _pad(page: Page, title: str) -> PinPad:
    body = page.layout(title)
    pad = PinPad(page, body)
    page.split(body, pad.frame)
    return pad


def _ask_for_new(page: Page, pad: PinPad, lock: Lock) -> None:
    def take(first: str) -> None:
        pin.require_form(first)
        pad.ask("Enter it again", lambda second: compare(first, second), IF_FORGOTTEN)

    def compare(first: str, second: str) -> None:
        if first != second:
            _ask_for_new(page, pad, lock)
            raise Failure("bad_request", "The two PINs differ.", "Start again.")
        _store(page, lock, first)

    pad.ask("Choose a PIN", take, f"{pin.MIN_DIGITS} to {pin.MAX_DIGITS} digits")


def _store(page: Page, lock: Lock, digits: str | None) -> None:
    lock.set_pin(digits)
    page.close()
    news = "The PIN is set." if digits else "The PIN is removed."
    page.shell.banners.show(page.shell.pages[-1], Banner(icons.LOCK, theme.SUCCESS, news))
