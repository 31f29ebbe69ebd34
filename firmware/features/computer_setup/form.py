"""What the page may set. A proposal is checked at once, but stored only when it is applied."""

from typing import Any

from agent.caller import AT_DEVICE
from agent.providers.profiles import PRESETS
from channels.kind import SECRET, TEXT, URL
from firmware.commands.provisioning import model_settings
from firmware.features.voice.service import DIRECTIONS
from system import text
from system.setting import SettingError
from tools_registry.request import Request

MAX_SHOWN_BYTES = 600  # More than any address: the owner must see all of where a key would go.

# Each section's name and title, and its fields: the setting, its label and its type.
_SECTIONS = (
    (
        "model",
        "Model",
        (
            ("llm_base_url", "Address", URL),
            ("llm_model", "Model", TEXT),
            ("llm_api_key", "API key", SECRET),
        ),
    ),
    (
        "stt",
        "Speech to text",
        (
            ("stt_base_url", "Address", URL),
            ("stt_model", "Model", TEXT),
            ("stt_language", "Language", TEXT),
            ("stt_api_key", "API key", SECRET),
        ),
    ),
    (
        "tts",
        "Text to speech",
        (
            ("tts_base_url", "Address", URL),
            ("tts_model", "Model", TEXT),
            ("tts_voice", "Voice", TEXT),
            ("tts_api_key", "API key", SECRET),
        ),
    ),
    ("clock", "Clock", (("timezone", "Time zone", TEXT),)),
    ("wifi", "Wi-Fi", (("wifi_ssid", "Network", TEXT), ("wifi_password", "Password", SECRET))),
)


def describe(parts: Any) -> dict[str, Any]:
    """Holds no secret."""
    sections = []
    for name, title, fields in _SECTIONS:
        described = []
        for key, label, type in fields:
            value = parts.settings.get(key)
            value = value.partition("?")[0] if type == URL else value  # A query may hold a key.
            shown = {"is_set": bool(value)} if type == SECRET else {"value": value}
            described.append({"name": key, "label": label, "type": type} | shown)
        sections.append({"name": name, "title": title, "fields": described})
    sections += [parts.channels.describe(kind) for kind in parts.channels.kinds if kind.fields]
    presets = [{"label": p.label, "base_url": p.base_url, "model": p.model} for p in PRESETS]
    return {"sections": sections, "presets": presets}


class Proposal:
    """`changes` maps each section's name to its changed fields. `summary` holds no secret."""

    def __init__(self, parts: Any, changes: dict[str, Any]) -> None:
        self.summary: list[tuple[str, list[str]]] = []
        self._parts = parts
        self._settings: dict[str, Any] = {}
        self._channels: list[tuple[Any, dict[str, Any]]] = []
        sections = {name: (title, fields) for name, title, fields in _SECTIONS}
        for name in sorted(changes, key=str):
            values = changes[name]
            if not isinstance(values, dict) or not values:
                raise SettingError("Each section is an object of fields and their values.")
            if name in sections:
                self._take_settings(values, *sections[name])
            else:
                self._take_channel(parts.channels.kind(str(name)), values)
        if not self.summary:
            raise SettingError("Nothing was changed.")

    def apply(self) -> None:
        self._parts.settings.update(self._settings)
        self._parts.wifi.retry()
        for kind, values in self._channels:
            self._parts.channels.configure(kind, values)

    def _take_settings(self, given: dict[str, Any], title: str, fields: Any) -> None:
        if any(key not in [field[0] for field in fields] for key in given):
            raise SettingError(f"{title} has no such field.")
        values = {
            key: self._parts.settings.named(key).checked(value) for key, value in given.items()
        }
        if title == "Model":
            request = Request(
                AT_DEVICE, {key[len("llm_") :]: value for key, value in values.items()}
            )
            values = model_settings(request, self._parts.settings)
        elif "wifi_ssid" in values:
            values = {"wifi_password": ""} | values  # The saved one is another network's.
        for direction in DIRECTIONS:
            if title == direction.title:
                named = {key.partition("_")[2]: value for key, value in values.items()}
                values = direction.changes(self._parts.settings, named)
        self._settings |= values
        self._summarise(title, fields, values)

    def _take_channel(self, kind: Any, given: dict[str, Any]) -> None:
        values = kind.merged(self._parts.channels.values(kind), given)
        self._channels.append((kind, given))
        fields = [(field.name, field.label, field.type) for field in kind.fields]
        self._summarise(kind.title, fields, {name: values[name] for name in given})

    def _summarise(self, title: str, fields: Any, values: dict[str, Any]) -> None:
        lines = []
        for key, label, type in fields:
            if key in values:
                value = str(values[key]).partition("?")[0] if type == URL else str(values[key])
                shown = "new" if value and type == SECRET else value or "none"
                lines.append(f"{label}: {text.clip(shown, MAX_SHOWN_BYTES)}")
        self.summary.append((title, lines))
