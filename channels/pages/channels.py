"""The ways to reach the device from afar. One form serves them all, from their declared fields."""

from typing import TYPE_CHECKING, Callable

from channels.events import CHANNEL, PAIRED, REVOKED
from channels.pages.fingerprint import fingerprint_card
from system import keys
from system.events import WIFI
from system.setting import SettingError
from ui import frames, icons, pickers, theme, widgets
from ui.field import MOVED_HINT, SAVED_HINT, TextField, refuse

if TYPE_CHECKING:
    import lvgl as lv

    from channels.kind import FieldFacts, Kind
    from channels.parts import ChannelParts
    from system.setting import Setting
    from ui.page import Page

_STATES = {
    "off": ("Off", theme.MUTED),
    "connecting": ("Connecting…", theme.WARNING),
    "online": ("On", theme.SUCCESS),
    "failed": ("Not connected", theme.DANGER),
}

_SWITCHES = (
    (keys.GROUPS_ALWAYS, "In groups, answer without being mentioned"),
    (keys.CAVEAT_ALWAYS, "Say under every reply when nothing was done"),
)
_CROWDED = "Too many are on"

FOLLOWS = (CHANNEL,)


def summary(parts: ChannelParts) -> str:
    if parts.channels.crowding:
        return _CROWDED
    return ", ".join(sorted(link.kind.title for link in parts.channels.links.values())) or "Off"


def build(page: Page, parts: ChannelParts) -> None:
    from channels.pages import people

    body = page.layout("Channels")

    def add_row(kind: Kind) -> None:
        state = parts.channels.describe(kind)["state"]
        detail = kind.summary if state == "off" else _STATES[state][0]
        mark = icons.CHECK if state == "online" else icons.FORWARD
        widgets.list_row(body, kind.title, page.opener(_form, parts, kind), detail, mark=mark)

    def fill() -> None:
        body.clean()
        _warn_of_crowding(body, parts)
        widgets.caption(body, "Who may speak")
        text = "Strangers get no answer until you do."
        widgets.list_row(body, "Pair", page.opener(people.invite, parts), text, icons.KEY)
        count = str(len(parts.people.all) or "Nobody yet")
        widgets.list_row(body, "Paired", page.opener(people.listed, parts), count, icons.SHIELD)
        count = str(len(parts.shares.paths) or "Nothing")
        opener = page.opener(people.shared, parts)
        widgets.list_row(body, "Shared with guests", opener, count, icons.SHOW)
        kinds, links = parts.channels.kinds, parts.channels.links
        for title, is_on in (("Turned on", True), ("Ways in", False)):
            if listed := [kind for kind in kinds if (kind.name in links) == is_on]:
                widgets.caption(body, title)
                for kind in listed:
                    add_row(kind)
        widgets.caption(body, "Replies")
        look = {"radius": theme.RADIUS_CONTROL, "pad_ver": theme.SPACE_SMALL}
        for setting, label in _SWITCHES:
            _switch(widgets.card(body, **look), parts, setting, label)

    fill()
    page.on_return = fill
    page.after((CHANNEL, PAIRED, REVOKED), fill)


def _warn_of_crowding(parent: lv.obj, parts: ChannelParts) -> None:
    if text := parts.channels.crowding:
        card = widgets.outlined(widgets.card(parent), theme.WARNING)
        widgets.paragraph(card, _CROWDED, "bold", theme.WARNING)
        widgets.paragraph(card, text)


def _switch(card: lv.obj, parts: ChannelParts, setting: Setting[bool], label: str) -> None:
    is_on = parts.settings[setting]

    def switch() -> None:
        parts.settings.set(setting.key, not is_on)
        _switch(card, parts, setting, label)

    card.clean()
    row = widgets.row(card)
    widgets.paragraph(row, label, flex_grow=1)
    pickers.switch(row, is_on, switch)


def _form(page: Page, parts: ChannelParts, kind: Kind) -> None:
    from channels.pages import login_code, people
    from ui.qr import qr_code

    manager = parts.channels
    body = page.layout(kind.title)
    status = widgets.card(body)
    described = manager.describe(kind)["fields"]

    def save() -> None:
        # A blank secret stands for the saved one, which is never shown.
        changes = {
            each["name"]: field.text
            for each, field in zip(described, fields)
            if field.text or each["type"] != "secret"
        }
        try:
            manager.configure(kind, changes)
        except SettingError as error:
            named = {each["name"]: field for each, field in zip(described, fields)}
            refuse(page, named, error, kind.in_words(error.message))
            return
        page.shell.banners.clear(page)
        page.shell.keyboard.hide()
        body.scroll_to_y(0, False)

    def show_what_is_kept() -> None:
        typed = {
            each["name"]: field.text or each.get("value") for each, field in zip(described, fields)
        }
        has_moved = kind.has_moved(kind.defaults() | manager.values(kind), typed)
        for each, field in zip(described, fields):
            if each.get("is_set"):
                field.set_hint(MOVED_HINT if has_moved else SAVED_HINT)

    def forget() -> None:
        manager.forget(kind)
        page.close()

    def confirm_forget() -> None:
        text = "Its settings and secrets are erased, and so is everyone who was paired through it."
        page.shell.dialog.confirm(f"Forget {kind.title}?", text, "Keep", "Forget", forget)

    def refresh() -> None:
        link = manager.links.get(kind.name)
        word, color = _STATES[link.status if link else "off"]
        status.clean()
        trust.clean()
        footer.clean()
        is_beside = link and link.qr and page.shell.is_landscape  # Or the footer would cut it.
        widgets.styled(status, pad_ver=theme.SPACE_1 if is_beside else theme.SPACE_LARGE)
        top = widgets.row(status) if is_beside else status
        words = widgets.column(top, flex_grow=1) if is_beside else status
        widgets.paragraph(words, word, "heading", color)
        widgets.paragraph(words, (link and link.detail) or kind.summary, "body", theme.MUTED)
        if link:
            _warn_of_crowding(status, parts)
        if link and kind.lan_path is not None and parts.lan.url:
            widgets.paragraph(status, parts.lan.url + kind.lan_path, "bold", theme.ACCENT)
            fingerprint_card(page, trust, parts.lan)
        if link and link.wants_code:
            widgets.button(status, "Enter the number", page.opener(login_code.build, link))
        if link and link.qr:
            qr_code(top if is_beside else widgets.centered(status), link.qr)
        if link and link.status == "online" and kind.pairs:
            pair = frames.load(kind.pair_page).build if kind.pair_page else people.invite
            widgets.button(status, "Pair", page.opener(pair, parts))
        if link:
            widgets.button(footer, "Turn off", turn_off, "secondary", flex_grow=1)
        if fields or not link:
            widgets.button(footer, "Save" if link else "Turn on", save, flex_grow=1)

    def turn_off() -> None:
        manager.configure(kind, {}, enabled=False)

    fields = [_field(page, body, each, save, show_what_is_kept) for each in described]
    trust = widgets.column(body)
    widgets.icon_button(page.header, icons.TRASH, confirm_forget, theme.MUTED)
    footer = page.footer()
    page.on_turn(refresh)
    page.after((CHANNEL, WIFI), refresh)


def _field(
    page: Page,
    body: lv.obj,
    described: FieldFacts,
    save: Callable[[], None],
    changed: Callable[[], None],
) -> TextField:
    widgets.caption(body, described["label"])
    hint = "Required" if described["required"] else "Optional"
    value = described.get("value")
    return TextField(
        page,
        body,
        SAVED_HINT if described.get("is_set") else hint,
        text="" if value is None else str(value),
        is_secret=described["type"] == "secret",
        enter="Save",
        on_enter=save,
        on_change=changed,
    )
