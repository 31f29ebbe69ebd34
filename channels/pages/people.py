"""Pairs someone, by a code that only a person at the device can see, and takes that back."""

from typing import TYPE_CHECKING, Callable

from channels.events import PAIRED, REVOKED
from system.setting import SettingError
from ui import frames, icons, theme, widgets, wording
from ui.qr import qr_code

if TYPE_CHECKING:
    from types import ModuleType

    import lvgl as lv

    from channels.code import Code
    from channels.events import Paired, PersonFacts
    from channels.parts import ChannelParts
    from ui.page import Page

ENDINGS = {
    "locked": (icons.LOCK, "Locked", "Someone tried too many wrong codes."),
    "expired": (icons.CLOCK, "Time is up", "A code lasts for five minutes."),
}


def code_card(parent: lv.obj, code: Code, url: str | None) -> Callable[[], None]:
    """The code, and the address to use it at. Returns the function that renews its clock."""
    card = widgets.centered(
        parent,
        bg_color=theme.SURFACE,
        radius=theme.RADIUS_CARD,
        pad_ver=theme.SPACE_10,
        pad_gap=theme.SPACE_LARGE,
    )
    if url:
        qr_code(card, f"{url}#{code.digits}")
        widgets.paragraph(card, url.rstrip("/"), "bold", theme.ACCENT)
    widgets.label(card, code.digits, "numerals")
    left = widgets.label(card, "", "small", theme.MUTED)

    def tick() -> None:
        left.set_text("Works once. Expires in " + wording.minutes(code.seconds_left))

    tick()
    return tick


def invite(page: Page, parts: ChannelParts) -> None:
    body = page.layout("Pair")
    widgets.caption(body, "Who is it for?")
    owner = "Chat, answer approvals, and use the Web UI."
    guest = "Chat through a chat service. Approvals come to you."
    widgets.list_row(body, "Me", page.opener(_show_code, parts, True, page), owner)
    widgets.list_row(body, "A guest", page.opener(_show_code, parts, False, page), guest)

    def add_row(pairing: ModuleType) -> None:
        widgets.list_row(body, pairing.TITLE, page.opener(pairing.build, parts), pairing.ABOUT)

    for link in parts.channels.links.values():
        if link.kind.pair_page:
            add_row(frames.load(link.kind.pair_page))


def _show_code(page: Page, parts: ChannelParts, as_owner: bool, chooser: Page) -> None:
    people = parts.people
    body = page.layout("Pair yourself" if as_owner else "Pair a guest")
    page.topic = "pairing"
    try:
        code = people.invite(as_owner)
    except SettingError as error:
        widgets.empty_state(body, icons.ALERT, "No room", str(error))
        return
    page.on_close(lambda: people.withdraw(code))
    url = parts.lan.url if as_owner and "web" in parts.channels.links else None
    tick: Callable[[], None] | None = code_card(body, code, url and url + "/")
    if url:
        widgets.caption(body, "In a browser: scan this, or open the address and type the code.")
    widgets.caption(body, "In a chat service: send the code to your bot, as a message.")

    def end(icon: str, title: str, text: str) -> None:
        nonlocal tick
        tick = None
        body.clean()
        widgets.empty_state(body, icon, title, text)
        widgets.button(page.footer(), "Done", chooser.close)

    def follow() -> None:
        if tick and code.state in ENDINGS:
            end(*ENDINGS[code.state])
        elif tick:
            tick()

    def on_paired(event: Paired) -> None:
        if tick:
            person = event["person"]
            end(icons.CHECKED, "Paired", f"{person['name']}\n{_role(parts, person)}")

    page.every(250, follow)
    page.on_event(PAIRED, on_paired)


def listed(page: Page, parts: ChannelParts) -> None:
    body = page.layout("Paired")

    def add_row(person: PersonFacts) -> None:
        def confirm() -> None:
            text = f"{person['name']} will get no answer until you pair them again."
            page.shell.dialog.confirm("Remove this?", text, "Keep", "Remove", revoke)

        def revoke() -> None:
            parts.people.revoke(person["id"])

        widgets.list_row(body, person["name"], confirm, _role(parts, person), mark=icons.TRASH)

    def fill() -> None:
        body.clean()
        for person in parts.people.all:
            add_row(person.describe())
        if not parts.people.all:
            text = "Those whom you pair are listed here, and can be removed."
            widgets.empty_state(body, icons.SHIELD, "Nobody yet", text)

    fill()
    page.after((PAIRED, REVOKED), fill)


def _role(parts: ChannelParts, person: PersonFacts) -> str:
    titles = {kind.name: kind.title for kind in parts.channels.kinds}
    role = "Owner" if person["role"] == "owner" else "Guest"
    return f"{role}, through {titles.get(person['channel'], person['channel'])}"
