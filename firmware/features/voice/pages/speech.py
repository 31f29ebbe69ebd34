"""Chooses the service that turns speech into text, or the one that speaks."""

from typing import TYPE_CHECKING

from agent.providers.roster import Roster
from system.net import NetError, parse_url
from system.setting import SettingError
from ui import icons, widgets
from ui.field import SAVED_HINT, TextField, refuse
from ui.settings.store import save

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.features.voice.service import Direction
    from system.settings import Settings
    from ui.page import Page

_OTHER = ("Other (OpenAI-style)", "", "", "")
_ABOUT = {
    "stt": "It hears you while you hold Chat's microphone button, or let the agent listen.",
    "tts": "It gets the text of each reply that is spoken.",
}
# Each field's title, placeholder and length.
_FIELDS = {
    "base_url": ("Address", "https://…", 512),
    "model": ("Model", "Model name", 200),
    "language": ("Language, such as en or zh", "Detect it", 16),
    "voice": ("Voice", "Voice name", 200),
}


def summary(settings: Settings, direction: Direction) -> str:
    values = direction.values(settings)
    return (
        f"{values['model']} at {parse_url(values['base_url']).host}"
        if values["base_url"]
        else "Off"
    )


def add_row(
    page: Page, settings: Settings, parent: lv.obj, direction: Direction, icon: str = ""
) -> None:
    """The row that opens this page."""
    title, detail = direction.title, summary(settings, direction)
    widgets.list_row(parent, title, page.opener(build, settings, direction), detail, icon)


def build(page: Page, settings: Settings, direction: Direction) -> None:
    body = page.layout(direction.title)
    widgets.caption(body, _ABOUT[direction.name])
    stored = direction.values(settings)

    def turn_off() -> None:
        if save(page, settings, **direction.changes(settings, {"base_url": ""})):
            page.close()

    def add_service(values: tuple[str, ...], mark: str = icons.FORWARD, detail: str = "") -> None:
        def open_form() -> None:
            page.push(_form, settings, direction, values, page)

        widgets.list_row(body, values[0], open_form, detail, mark=mark)

    widgets.list_row(body, "Off", turn_off, mark="" if stored["base_url"] else icons.CHECK)
    if stored["base_url"]:
        in_use = ("In use",) + tuple(stored[name] for name in direction.fields[:-1])
        add_service(in_use, icons.CHECK, summary(settings, direction))
    for preset in direction.presets + (_OTHER,):
        add_service(preset)


def _form(
    page: Page, settings: Settings, direction: Direction, preset: tuple[str, ...], services: Page
) -> None:
    body = page.layout(preset[0])
    fields: dict[str, TextField] = {}

    def submit() -> None:
        given = {name: field.text.strip() for name, field in fields.items()}
        try:
            address = str(parse_url(given["base_url"]))
            given["api_key"] = given["api_key"] or _key_for(settings, direction, address)
            changes = direction.changes(settings, given)
        except NetError as error:
            fields["base_url"].refuse(error.message)
        except SettingError as error:
            refuse(page, {f"{direction.name}_{name}": fields[name] for name in fields}, error)
        else:
            if save(page, settings, **changes):
                services.close()

    def add_field(name: str, title: str, hint: str, size: int, text: str = "") -> None:
        widgets.caption(body, title)
        fields[name] = TextField(
            page,
            body,
            hint,
            text=text,
            max_chars=size,
            is_secret=name == "api_key",
            enter="Save",
            on_enter=submit,
            on_change=show_key_hint if name == "base_url" else None,
        )

    def show_key_hint() -> None:
        has_key = _key_for(settings, direction, fields["base_url"].text)
        fields["api_key"].set_hint(SAVED_HINT if has_key else "If the service needs one")

    for name, value in zip(direction.fields, preset[1:]):
        add_field(name, *_FIELDS[name], text=value)
    add_field("api_key", "API key", "", 2048)
    show_key_hint()
    if "localhost" in preset[1]:
        widgets.caption(body, "Use the address that the server has on your network.")
    widgets.button(page.footer(), "Save", submit)


def _key_for(settings: Settings, direction: Direction, address: str) -> str:
    """One that is already saved for this very server, so that it is typed only once."""
    try:
        origin = parse_url(address).origin
    except NetError:
        return ""
    for name in (direction.name, "stt", "tts"):
        own, key = settings.get(name + "_base_url"), settings.get(name + "_api_key")
        if key and (own + "/").startswith(origin + "/"):
            return str(key)
    return Roster(settings).key_for(origin)
