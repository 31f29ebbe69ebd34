"""Configure from computer: what a browser sends is stored only after a tap here."""

import time
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from channels.pages.fingerprint import fingerprint_card
from channels.pages.people import code_card
from firmware.features.computer_setup.form import Editor
from firmware.features.computer_setup.session import SetupSession
from system.net import NetError
from ui import icons, theme, widgets
from ui.chat.approval import ARM_AFTER_MS

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

_NOTICES = {
    "offline": (icons.WIFI_OFF, "No Wi-Fi", "Join the network that your computer is on first."),
    "editing": (icons.LAPTOP, "Connected", "Fill in the page on your computer, and send it."),
    "saved": (icons.CHECKED, "Saved", "The device now uses the new settings."),
    "discarded": (icons.CLOSE, "Discarded", "Nothing was changed."),
    "locked": (icons.LOCK, "Locked", "Someone tried too many wrong codes. Nothing was changed."),
    "expired": (icons.CLOCK, "Time is up", "The page has closed. Nothing was changed."),
}


def build(page: Page, parts: Parts) -> None:
    body = page.layout("Configure from computer")
    footer = page.footer()
    editor = Editor(parts.settings, parts.wifi, parts.channels, parts.lan.forms)
    session = SetupSession(parts.lan, editor)
    shown, tick = "", None

    async def serve() -> None:
        try:
            await session.run()
        except NetError as error:
            page.complain(error.message)

    def start_again() -> None:
        shell = page.shell
        page.close()
        shell.push(build, parts)

    def follow() -> None:
        nonlocal shown, tick
        state = "offline" if session.state == "open" and not parts.lan.url else session.state
        if state == "offline" and parts.wifi.ip:
            return  # The server is starting.
        if state != shown:
            shown, tick = state, None
            body.clean()
            footer.clean()
            if state == "open":
                tick = code_card(body, session.code, f"{parts.lan.url}/setup")
                widgets.caption(body, "Scan this, or open the address and type the code.")
                fingerprint_card(page, body, parts.lan)
            elif state == "pending":
                tick = _review(body, footer, session)
            else:
                widgets.empty_state(body, *_NOTICES[state])
            if state in ("locked", "expired", "discarded"):
                widgets.button(footer, "Start again", start_again)
            elif state == "saved":
                widgets.button(footer, "Done", page.close)
        if tick:
            tick()

    page.spawn(serve)
    page.every(100, follow)


def _review(body: lv.obj, footer: lv.obj, session: SetupSession) -> Callable[[], None]:
    """Returns the function that arms Save, once no stray finger can be on its way there."""
    widgets.paragraph(body, "Save these settings?", "heading", pad_all=theme.SPACE_2)
    for title, lines in session.proposal.summary if session.proposal else ():
        card = widgets.card(body, pad_gap=theme.SPACE_2)
        widgets.paragraph(card, title, "bold", theme.ACCENT)
        for line in lines:
            widgets.paragraph(card, line)
    widgets.button(footer, "Discard", session.discard, "secondary", flex_grow=1)
    save = widgets.button(footer, "Save", session.confirm, flex_grow=1)
    save.add_state(lv.STATE.DISABLED)
    shown_at = time.ticks_ms()

    def arm() -> None:
        if time.ticks_diff(time.ticks_ms(), shown_at) >= ARM_AFTER_MS:
            save.remove_state(lv.STATE.DISABLED)

    return arm
