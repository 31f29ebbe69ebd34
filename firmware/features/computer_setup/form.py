"""What the page may set. A proposal is checked at once, but stored only when it is applied."""

from typing import TYPE_CHECKING, Callable, Iterable

from agent.caller import AT_DEVICE
from agent.providers.profiles import PRESETS
from agent.providers.roster import Roster
from channels.kind import SECRET, TEXT, URL
from channels.people import MAX_NAME_BYTES
from channels.web.form import Form
from firmware.commands.provisioning import model_settings
from firmware.features.computer_setup import models
from system import keys, networks, text
from system.errors import Failure
from system.net import parse_url
from system.setting import SettingError
from tools_registry.request import Request

if TYPE_CHECKING:
    from channels.manager import ChannelManager
    from channels.people import People
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut
    from system.wifi import Wifi

MAX_SHOWN_BYTES = 600  # More than any address: the owner must see all of where a key would go.


def _for_one_service(settings: Settings, values: JsonOut) -> JsonOut:
    fields = {key[len("llm_") :]: value for key, value in values.items()}
    stored = model_settings(Request(AT_DEVICE, fields), settings)
    entry = Roster(settings, stored).in_use
    if not entry and "model" in fields:
        raise SettingError("Enter the model's name.")
    if entry and entry.lacks_key:
        raise SettingError(f"{entry.label} needs an API key.")
    return stored


def _for_one_network(settings: Settings, values: JsonOut) -> JsonOut:
    """A password that is left out is the one that is saved for this very network."""
    ssid = str(values.get("wifi_ssid", settings[keys.WIFI_SSID]))
    if not ssid:
        raise SettingError("Enter the network's name.")
    password = values.get("wifi_password") or networks.password_of(settings, ssid) or ""
    return {"wifi_ssid": ssid, "wifi_password": password}


_MODEL = Form(
    "model",
    "Model",
    ("llm_base_url", "Address", URL),
    ("llm_model", "Model", TEXT),
    ("llm_api_key", "API key", SECRET),
    complete=_for_one_service,
)
_CLOCK = Form("clock", "Clock", ("timezone", "Time zone", TEXT))
_NETWORK = ("wifi_ssid", "Network", TEXT), ("wifi_password", "Password", SECRET)
_WIFI = Form("wifi", "Wi-Fi", *_NETWORK, complete=_for_one_network)


class Editor:
    """The page's sections: the core's forms, those in the modules `added`, and the channels."""

    def __init__(
        self,
        settings: Settings,
        wifi: Wifi,
        channels: ChannelManager,
        people: People,
        added: list[str],
    ) -> None:
        self.settings = settings
        self.wifi = wifi
        self.channels = channels
        self.people = people
        more = [form for name in added for form in __import__(name, None, None, ("FORMS",)).FORMS]
        self.forms: list[Form] = [_MODEL, _CLOCK, _WIFI] + more

    def describe(self) -> JsonOut:
        """Holds no secret."""
        sections: list[JsonOut] = []
        for form in self.forms:
            fields = []
            for key, label, type in form.fields:
                value = _without_query(self.settings.get(key), type)
                shown: JsonOut = {"is_set": bool(value)} if type == SECRET else {"value": value}
                fields.append(dict(shown, name=key, label=label, type=type))
            sections.append({"name": form.name, "title": form.title, "fields": fields})
        sections.insert(3, models.describe(self.settings))
        sections += [self.channels.describe(kind) for kind in self.channels.kinds if kind.fields]
        presets = [{"label": p.label, "base_url": p.base_url, "model": p.model} for p in PRESETS]
        is_first_run = not Roster(self.settings).in_use
        return {"sections": sections, "presets": presets, "is_first_run": is_first_run}


class Proposal:
    """What a browser sent: each section's changed fields, by its name. `summary` has no secret."""

    def __init__(self, editor: Editor, changes: JsonIn) -> None:
        self.summary: list[tuple[str, list[str]]] = []
        self.network: tuple[str, str] | None = None  # It is tried, and stored only if it joins.
        self.browser = ""  # The name that it would be paired under.
        self._editor = editor
        self._settings: dict[str, object] = {}
        self._channels: list[tuple[str, JsonIn]] = []
        forms = {form.name: form for form in editor.forms}
        for name in sorted(changes, key=str):  # So the model in use comes before the others.
            values = changes[name]
            if not isinstance(values, dict) or not values:
                raise SettingError("Each section is an object of fields and their values.")
            if name in forms:
                _within(forms[name].title, self._take_settings, forms[name], values)
            elif name == models.NAME:
                _within(models.TITLE, self._take_models, values)
            elif name == "browser":
                self.browser = (
                    text.one_line(str(values.get("name", "")), MAX_NAME_BYTES) or "Browser"
                )
            else:
                self._take_channel(str(name), values)
        if self.browser:
            lines = ["Turn the Web UI on", f"Pair “{self.browser}” as yours"]
            self.summary.insert(0, ("Chat from the browser", lines))
        if not self.summary:
            raise SettingError("Nothing was changed.")

    def apply(self, token: str) -> None:
        """`token` is the one that the browser holds."""
        editor, channels = self._editor, self._editor.channels
        editor.settings.update(self._settings)
        for name, values in self._channels:
            channels.configure(channels.kind(name), values)
        if self.browser:
            channels.turn_on("web")
            editor.people.issue_token("web", self.browser, is_owner=True, token=token)
        if self.network:
            editor.wifi.join(*self.network)

    def _take_settings(self, form: Form, given: JsonOut) -> None:
        if any(key not in [field[0] for field in form.fields] for key in given):
            raise SettingError("There is no such field.")
        settings, checked = self._editor.settings, {}
        for key, label, type in form.fields:
            if key in given:
                value = given[key]
                if type == URL and value:
                    value = _with_query(str(value), settings.get(key))
                checked[key] = settings.named(key).checked(value, label.partition(" (")[0])
        values = form.complete(settings, checked)
        if form is _WIFI:
            self.network = str(values["wifi_ssid"]), str(values["wifi_password"])
        else:
            self._settings.update(values)
        self._summarise(form.title, form.fields, values, given)

    def _take_models(self, given: JsonIn) -> None:
        stored, lines = models.changes(self._editor.settings, self._settings, given)
        self._settings.update(stored)
        self.summary.append((models.TITLE, lines))

    def _take_channel(self, name: str, given: JsonIn) -> None:
        channels = self._editor.channels
        kind = channels.kind(name)
        try:
            values = kind.merged(channels.values(kind), given)
        except SettingError as error:
            raise SettingError(kind.in_words(error.message))
        self._channels.append((name, given))
        fields = [(field.name, field.label, field.type) for field in kind.fields]
        self._summarise(kind.title, fields, {key: values[key] for key in given}, given)

    def _summarise(
        self, title: str, fields: Iterable[tuple[str, str, str]], values: JsonOut, given: JsonOut
    ) -> None:
        lines = []
        for key, label, type in fields:
            if key in values:
                value = _without_query(values[key], type)
                secret = "new" if given.get(key) else "as saved"
                shown = secret if value and type == SECRET else value or "none"
                lines.append(f"{label}: {text.clip(shown, MAX_SHOWN_BYTES)}")
        self.summary.append((title, lines))


def _within(title: str, take: Callable[..., None], *args: object) -> None:
    """A refusal names the section, so that the page can show it."""
    try:
        take(*args)
    except Failure as error:
        raise SettingError(f"{title}: {error.message}")


def _with_query(typed: str, stored: str) -> str:
    """The form never showed the query, which may hold a key. It stays with its server."""
    url = parse_url(typed)
    _, mark, query = stored.partition("?")
    is_kept = mark and "?" not in typed and parse_url(stored).origin == url.origin
    return typed.strip() + mark + query if is_kept else typed


def _without_query(value: object, type: str) -> str:
    """An address's query may hold a key."""
    return str(value).partition("?")[0] if type == URL else str(value)
