"""Chooses the service that searches the web."""

from typing import TYPE_CHECKING

from firmware.features.web import providers
from firmware.features.web.declared import API_KEY, BASE_URL, PROVIDER
from system.errors import Failure
from system.setting import SettingError
from ui import icons, theme, widgets
from ui.field import MOVED_HINT, SAVED_HINT, TextField, refuse
from ui.settings.store import save

if TYPE_CHECKING:
    from firmware.parts import Parts
    from system.settings import Settings
    from ui.page import Page

# What its row says, and its form.
_ABOUT = {
    "brave": ("Needs a key", "Get a key for the Search API at api-dashboard.search.brave.com."),
    "tavily": ("Needs a key", "Get a key at app.tavily.com."),
    "searxng": ("A server of your own", "Its settings.yml must list json under search.formats."),
}


def build(page: Page, parts: Parts) -> None:
    body, settings = page.layout("Web search"), parts.settings
    widgets.caption(body, "It gets the words of each search that the agent makes.")

    def turn_off() -> None:
        if save(page, settings, **providers.changes(settings, {PROVIDER.key: ""})):
            page.close()

    chosen = settings[PROVIDER]
    widgets.list_row(body, "Off", turn_off, mark="" if chosen else icons.CHECK)
    for name in sorted(providers.PROVIDERS):
        is_used = name == chosen and providers.is_ready(settings)
        detail, mark = ("In use", icons.CHECK) if is_used else (_ABOUT[name][0], icons.FORWARD)
        opener = page.opener(_form, settings, name, page)
        widgets.list_row(body, providers.PROVIDERS[name][0], opener, detail, mark=mark)


def _form(page: Page, settings: Settings, name: str, services: Page) -> None:
    title, own_address = providers.PROVIDERS[name]
    body, is_chosen = page.layout(title), name == settings[PROVIDER]
    fields: dict[str, TextField] = {}

    def submit() -> None:
        given = {key: field.text.strip() for key, field in fields.items()}
        if not given.get(API_KEY.key):
            given.pop(API_KEY.key, None)  # The saved one stays.
        try:
            changes = providers.changes(settings, given | {PROVIDER.key: name})
        except SettingError as error:
            refuse(page, fields, error)
            return
        if save(page, settings, **changes):
            services.close()

    def add_field(key: str, caption: str, hint: str, text: str = "") -> None:
        widgets.caption(body, caption)
        hides = key == API_KEY.key
        fields[key] = TextField(
            page,
            body,
            hint,
            text=text,
            max_chars=512,
            is_secret=hides,
            enter="Save",
            on_enter=submit,
            on_change=show_key_hint,
        )

    def show_key_hint() -> None:
        if own_address and is_chosen and settings[API_KEY]:
            try:
                is_kept = providers.changes(settings, {BASE_URL.key: fields[BASE_URL.key].text})
            except Failure:
                is_kept = {}
            fields[API_KEY.key].set_hint(SAVED_HINT if is_kept else MOVED_HINT)

    widgets.paragraph(widgets.card(body), _ABOUT[name][1], "small", theme.MUTED)
    address = settings[BASE_URL] if is_chosen else ""
    if own_address:
        has_key = is_chosen and settings[API_KEY]
        add_field(API_KEY.key, "API key", SAVED_HINT if has_key else "Key")
        add_field(BASE_URL.key, "Address (optional)", own_address, address)
    else:
        add_field(BASE_URL.key, "Address", "http://192.168.1.20:8080", address)
    widgets.button(page.footer(), "Save", submit)
