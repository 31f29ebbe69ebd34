"""What the page may set. A proposal is checked at once, but stored only when it is applied."""

from typing import TYPE_CHECKING, Iterable

from agent.caller import AT_DEVICE
from agent.providers.profiles import PRESETS
from channels.kind import SECRET, TEXT, URL
from channels.web.form import Form
from firmware.commands.provisioning import model_settings
from firmware.features.computer_setup import models
from system import text
from system.setting import SettingError
from tools_registry.request import Request

if TYPE_CHECKING:
    from channels.manager import ChannelManager
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut
    from system.wifi import Wifi

MAX_SHOWN_BYTES = 600  # More than any address: the owner must see all of where a key would go.


def _for_one_service(settings: Settings, values: JsonOut) -> JsonOut:
    fields = {key[len("llm_") :]: value for key, value in values.items()}
    return model_settings(Request(AT_DEVICE, fields), settings)


def _for_one_network(settings: Settings, values: JsonOut) -> JsonOut:
    """The saved password is another network's."""
    return dict({"wifi_password": ""}, **values) if "wifi_ssid" in values else values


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
        self, settings: Settings, wifi: Wifi, channels: ChannelManager, added: list[str]
    ) -> None:
        self.settings = settings
        self.wifi = wifi
        self.channels = channels
        more = [form for name in added for form in __import__(name, None, None, ("FORMS",)).FORMS]
        self.forms: list[Form] = [_MODEL] + more + [_CLOCK, _WIFI]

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
        sections.insert(1, models.describe(self.settings))
        sections += [self.channels.describe(kind) for kind in self.channels.kinds if kind.fields]
        presets = [{"label": p.label, "base_url": p.base_url, "model": p.model} for p in PRESETS]
        return {"sections": sections, "presets": presets}


class Proposal:
    """What a browser sent: each section's changed fields, by its name. `summary` has no secret."""

    def __init__(self, editor: Editor, changes: JsonIn) -> None:
        self.summary: list[tuple[str, list[str]]] = []
        self._editor = editor
        self._settings: dict[str, object] = {}
        self._channels: list[tuple[str, JsonIn]] = []
        forms = {form.name: form for form in editor.forms}
        for name in sorted(changes, key=str):  # So the model in use comes before the others.
            values = changes[name]
            if not isinstance(values, dict) or not values:
                raise SettingError("Each section is an object of fields and their values.")
            if name in forms:
                self._take_settings(forms[name], values)
            elif name == models.NAME:
                stored, lines = models.changes(editor.settings, self._settings, values)
                self._settings.update(stored)
                self.summary.append((models.TITLE, lines))
            else:
                self._take_channel(str(name), values)
        if not self.summary:
            raise SettingError("Nothing was changed.")

    def apply(self) -> None:
        editor = self._editor
        editor.settings.update(self._settings)
        editor.wifi.retry()
        for name, values in self._channels:
            editor.channels.configure(editor.channels.kind(name), values)

    def _take_settings(self, form: Form, given: JsonOut) -> None:
        if any(key not in [field[0] for field in form.fields] for key in given):
            raise SettingError(f"{form.title} has no such field.")
        settings = self._editor.settings
        checked = {key: settings.named(key).checked(value) for key, value in given.items()}
        values = form.complete(settings, checked)
        self._settings.update(values)
        self._summarise(form.title, form.fields, values)

    def _take_channel(self, name: str, given: JsonIn) -> None:
        channels = self._editor.channels
        kind = channels.kind(name)
        values = kind.merged(channels.values(kind), given)
        self._channels.append((name, given))
        fields = [(field.name, field.label, field.type) for field in kind.fields]
        self._summarise(kind.title, fields, {key: values[key] for key in given})

    def _summarise(
        self, title: str, fields: Iterable[tuple[str, str, str]], values: JsonOut
    ) -> None:
        lines = []
        for key, label, type in fields:
            if key in values:
                value = _without_query(values[key], type)
                shown = "new" if value and type == SECRET else value or "none"
                lines.append(f"{label}: {text.clip(shown, MAX_SHOWN_BYTES)}")
        self.summary.append((title, lines))


def _without_query(value: object, type: str) -> str:
    """An address's query may hold a key."""
    return str(value).partition("?")[0] if type == URL else str(value)
