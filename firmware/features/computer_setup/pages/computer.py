"""Configure from computer: what a browser sends is stored only after a tap here."""

import time
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from channels.pages import people
from channels.pages.fingerprint import fingerprint_card
from firmware.features.computer_setup.form import Editor
from firmware.features.computer_setup.session import SetupSession
from system.net import NetError
from ui import icons, states, theme, widgets
from ui.chat.approval import ARM_AFTER_MS

if TYPE_CHECKING:
    import asyncio

    from firmware.parts import Parts
    from ui.page import Page

_NOTICES = {
    "offline": (icons.WIFI_OFF, "No Wi-Fi", "First join the network that your phone is on."),
    "failed": (icons.ALERT, "That did not work", "The device could not open the page."),
    "editing": (icons.LAPTOP, "Connected", "Fill in the page in your browser, and send it."),
    "joining": (icons.WIFI, "Trying the network", "The one that works is kept until this joins."),
    "saved": (icons.CHECKED, "Saved", "The device now uses the new settings."),
    "discarded": (icons.CLOSE, "Discarded", "Nothing was changed."),
    "locked": (icons.LOCK, "Locked", "Someone tried too many wrong codes. Nothing was changed."),
    "expired": (
        icons.CLOCK,
        "Time is up",
        "Your browser keeps what you typed.",
    ),
}


def build(page: Page, parts: Parts, title: str = "Configure from computer") -> None:
    _Configure(page, parts, title)


class _Configure:
    def __init__(self, page: Page, parts: Parts, title: str) -> None:
        self._page = page
        self._parts = parts
        self._body = page.layout(title)
        self._footer = page.footer()
        self._shown = ""
        self._tick: Callable[[], None] | None = None
        self._serving: asyncio.Task[None] | None = None
        page.topic = "pairing"  # The owner reads of that here, and needs no banner.
        self._start()
        page.every(100, self._follow)

    def _start(self) -> None:
        parts, page = self._parts, self._page
        editor = Editor(parts.settings, parts.wifi, parts.channels, parts.people, parts.lan.forms)
        session = self._session = SetupSession(parts.lan, editor, page.shell.wake)

        async def serve() -> None:
            try:
                await session.run()
            except NetError as error:
                page.complain(error.message)

        if self._serving:
            self._serving.cancel()
        self._serving = page.spawn(serve)

    def _follow(self) -> None:
        state = self._session.state
        if state == "open" and not self._parts.lan.url:
            is_starting = self._serving and not self._serving.done()
            state = (
                "offline" if not self._parts.wifi.ip else "starting" if is_starting else "failed"
            )
        if state != self._shown:
            self._shown, self._tick = state, None
            self._draw(state)
        if self._tick:
            self._tick()

    def _draw(self, state: str) -> None:
        page, parts, body, footer = self._page, self._parts, self._body, self._footer
        body.clean()
        footer.clean()
        if state == "open":
            how = f"Join “{parts.wifi.ssid}”. Then scan this, or type the code at that address."
            self._tick = people.code_card(body, self._session.code, f"{parts.lan.url}/setup", how)
            fingerprint_card(page, body, parts.lan)
        elif state == "starting":
            states.waiting(body, "Getting ready…")  # The first time, it makes its certificate.
        elif state == "pending":
            self._tick = _review(body, footer, self._session)
        elif state == "refused":
            text = self._session.refusal + " The rest is saved. Correct it in your browser."
            widgets.empty_state(body, icons.WIFI_OFF, "Wi-Fi is as it was", text)
        else:
            widgets.empty_state(body, *_NOTICES[state])
        if state == "offline":
            widgets.button(footer, "Join Wi-Fi", page.opener(page.shell.build, "ui.settings.wifi"))
        elif state in ("locked", "expired", "discarded", "failed"):
            widgets.button(footer, "Start again", self._start)
        elif state in ("saved", "refused"):
            if state == "saved" and not self._session.can_chat:
                widgets.button(footer, "Chat on a phone", self._pair, "secondary", flex_grow=1)
            widgets.button(footer, "Done", page.close, flex_grow=1)

    def _pair(self) -> None:
        self._parts.channels.turn_on("web")
        self._page.push(people.show_code, self._parts, True, self._page)


def _review(body: lv.obj, footer: lv.obj, session: SetupSession) -> Callable[[], None]:
    """Returns the function that arms Save, once no stray finger can be on its way there."""
    summary = session.proposal.summary if session.proposal else []
    widgets.paragraph(body, "Save these settings?", "heading", pad_hor=theme.SPACE_2)
    if len(summary) > 1:  # Some of the cards may be out of sight.
        titles = " · ".join([title for title, _ in summary])
        widgets.paragraph(body, titles, "small", theme.WARNING, pad_hor=theme.SPACE_2)
    for title, lines in summary:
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
