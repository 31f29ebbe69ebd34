"""Pairs someone, by a code that only a person at the device can see; and what the paired see."""

import asyncio
from typing import TYPE_CHECKING, Callable

import lvgl as lv

from channels.events import CHANNEL, PAIRED, REVOKED
from channels.pages.fingerprint import fingerprint_card
from channels.people import MAX_NAME_BYTES
from system.errors import Failure, explain
from system.events import WIFI
from system.setting import SettingError
from system.shares import Shareable
from ui import frames, icons, theme, widgets, wording
from ui.field import TextField
from ui.qr import qr_code

if TYPE_CHECKING:
    from types import ModuleType

    from channels.code import Code
    from channels.events import Paired, PersonFacts
    from channels.parts import ChannelParts
    from ui.page import Page

_CODE_WIDTH = 660  # Six of the widest digits.
ENDINGS = {
    "locked": (icons.LOCK, "Locked", "Someone tried too many wrong codes."),
    "expired": (icons.CLOCK, "Time is up", "A code lasts for five minutes."),
}


def code_card(parent: lv.obj, code: Code, url: str | None, how: str) -> Callable[[], None]:
    """The code, and where and how to use it. Returns the function that renews its clock."""
    card = widgets.row(
        parent,
        flex_flow=lv.FLEX_FLOW.ROW_WRAP,  # The words stand beside the picture if there is room.
        flex_main_place=lv.FLEX_ALIGN.SPACE_EVENLY,
        bg_color=theme.SURFACE,
        radius=theme.RADIUS_CARD,
        pad_ver=theme.SPACE_5,
    )
    if url:
        qr_code(card, f"{url}#{code.digits}")
    words = widgets.centered(card, width=_CODE_WIDTH, pad_gap=theme.SPACE_3)
    if url:
        widgets.paragraph(words, url.rstrip("/"), "bold", theme.ACCENT)
    widgets.label(words, code.digits, "numerals")
    left = widgets.label(words, "", "small", theme.MUTED)
    widgets.paragraph(words, how, "small", pad_hor=theme.SPACE_SMALL)

    def tick() -> None:
        left.set_text("Works once. Expires in " + wording.minutes(code.seconds_left))

    tick()
    return tick


def invite(page: Page, parts: ChannelParts) -> None:
    body = page.layout("Pair")
    widgets.caption(body, "Who is it for?")
    owner = "Chat, answer approvals, and use the Web UI."
    guest = "Chat in a browser or a chat service, and see only what you share."
    widgets.list_row(body, "Me", page.opener(show_code, parts, True, page), owner)
    widgets.list_row(body, "A guest", page.opener(show_code, parts, False, page), guest)

    def add_row(pairing: ModuleType) -> None:
        widgets.list_row(body, pairing.TITLE, page.opener(pairing.build, parts), pairing.ABOUT)

    for link in parts.channels.links.values():
        if link.kind.pair_page:
            add_row(frames.load(link.kind.pair_page))


def show_code(page: Page, parts: ChannelParts, as_owner: bool, chooser: Page) -> None:
    people = parts.people
    body = page.layout("Pair yourself" if as_owner else "Pair a guest")
    page.topic = "pairing"
    try:
        code = people.invite(as_owner)
    except SettingError as error:
        widgets.empty_state(body, icons.ALERT, "No room", str(error))
        return
    page.on_close(lambda: people.withdraw(code))
    tick: Callable[[], None] | None = None

    def draw() -> None:
        nonlocal tick
        is_web_on = "web" in parts.channels.links
        url = parts.lan.url if is_web_on else None
        body.clean()
        if not url:
            _without_address(body, parts, is_web_on)
        how = "Scan this, or type the code at that address. " if url else ""
        how += "In a chat service, send the code to your bot."
        tick = code_card(body, code, url and url + "/", how)
        if url:
            fingerprint_card(page, body, parts.lan)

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

    draw()
    page.every(250, follow)
    page.on_event(PAIRED, on_paired)
    page.after((CHANNEL, WIFI), lambda: draw() if tick else None)


def _without_address(body: lv.obj, parts: ChannelParts, is_web_on: bool) -> None:
    card = widgets.card(body)
    if not is_web_on:
        widgets.paragraph(card, "A browser needs the Web UI, which is off.")
        widgets.button(card, "Turn on the Web UI", lambda: parts.channels.turn_on("web"))
    elif parts.wifi.state == "online":
        detail = parts.channels.links["web"].detail
        widgets.paragraph(card, detail or "The Web UI is starting…", "body", theme.MUTED)
    else:
        widgets.paragraph(card, "There is no address until Wi-Fi is connected.")


def listed(page: Page, parts: ChannelParts) -> None:
    body = page.layout("Paired")

    def fill() -> None:
        body.clean()
        for person in parts.people.all:
            facts = person.describe()
            opener = page.opener(_person, parts, facts)
            widgets.list_row(body, person.name, opener, _about(parts, facts))
        if not parts.people.all:
            text = "Those whom you pair are listed here, and can be removed."
            widgets.empty_state(body, icons.SHIELD, "Nobody yet", text)

    fill()
    page.on_return = fill
    page.after((PAIRED, REVOKED), fill)


def _person(page: Page, parts: ChannelParts, person: PersonFacts) -> None:
    def save() -> None:
        try:
            parts.people.rename(person["id"], field.text)
        except (Failure, OSError) as error:
            field.refuse(explain(error).message)
        else:
            page.close()

    def confirm() -> None:
        text = (
            f"{person['name']} will get no answer until you pair them again. "
            "Their automations, tasks and permissions end."
        )
        page.shell.dialog.confirm("Remove this?", text, "Keep", "Remove", revoke)

    def revoke() -> None:
        parts.people.revoke(person["id"])
        page.close()

    body = page.layout(person["name"])
    widgets.caption(body, "Name")
    field = TextField(
        page, body, "Name", text=person["name"], max_chars=MAX_NAME_BYTES, on_enter=save
    )
    widgets.caption(body, _about(parts, person))
    footer = page.footer()
    widgets.button(footer, "Remove", confirm, "danger", flex_grow=1)
    widgets.button(footer, "Save", save, flex_grow=1)


def shared(page: Page, parts: ChannelParts) -> None:
    body, shares = page.layout("Shared with guests"), parts.shares

    def add_row(thing: Shareable) -> None:
        def toggle() -> None:
            shares.set(thing.path, thing.path not in shares.paths)
            show()

        def show() -> None:
            is_shared = thing.path in shares.paths
            detail.set_text(f"{thing.kind} · {'Shared' if is_shared else 'Private'}")
            mark.set_text(icons.CHECK if is_shared else icons.LOCK)
            widgets.set_color(mark, theme.SUCCESS if is_shared else theme.MUTED)

        row = widgets.list_row(body, thing.path.rpartition("/")[2], toggle, " ", mark=icons.LOCK)
        detail, mark = row.get_child(0).get_child(1), row.get_child(1)
        show()

    async def fill() -> None:
        things = shares.candidates()
        found = [thing.path for thing in things]
        things += [Shareable("Not found now", path) for path in shares.paths if path not in found]
        if not things:
            text = "Your notes, and the agent's folders on the SD card, can be shared here."
            widgets.empty_state(body, icons.LOCK, "Nothing to share yet", text)
            return
        widgets.caption(body, "Guests and group chats can read what you tick, and nothing else.")
        for thing in things:
            add_row(thing)
            await asyncio.sleep_ms(0)

    page.spawn(fill)


def _about(parts: ChannelParts, person: PersonFacts) -> str:
    when = wording.when(parts.people.clock, person["last_used"]) if person["last_used"] else ""
    return f"{_role(parts, person)}\nLast used: {when or 'not known'}"


def _role(parts: ChannelParts, person: PersonFacts) -> str:
    titles = {kind.name: kind.title for kind in parts.channels.kinds}
    role = "Owner" if person["role"] == "owner" else "Guest"
    return f"{role}, through {titles.get(person['channel'], person['channel'])}"
