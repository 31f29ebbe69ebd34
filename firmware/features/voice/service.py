"""The owner's two speech services, worked out from the settings."""

from typing import TYPE_CHECKING

from system.errors import Failure
from system.net import Url, parse_url
from system.net.url import escaped
from system.setting import SettingError

if TYPE_CHECKING:
    from system.settings import Settings
    from system.shapes import JsonOut

SPEECH_RATE = 24_000  # Of the services' `pcm`, which is mono, 16-bit and has no header to say so.

_OPENAI = "https://api.openai.com/v1"
_TRANSCRIBER, _REALTIME = "gpt-transcribe", "gpt-realtime-2.1-mini"
# How the names of the models start that OpenAI retires early in 2027. Other servers keep them.
_RETIRED_TRANSCRIBERS = ("whisper-1", "gpt-4o-transcribe", "gpt-4o-mini-transcribe")
_RETIRED_SPEAKERS = ("tts-1", "gpt-4o-mini-tts")
_RETIRED_VOICES = {"fable": "ballad", "nova": "coral", "onyx": "ash"}


class Direction:
    """One of the two services. Its settings are `name`, an underscore, and each of `fields`.

    A preset is a label, an address, a model, and a value for the direction's own field.
    """

    def __init__(
        self, name: str, title: str, endpoint: str, own_field: str, *presets: tuple[str, ...]
    ) -> None:
        self.name = name
        self.title = title
        self.endpoint = endpoint
        self.fields = ("base_url", "model", own_field, "api_key")
        self.presets = presets

    def values(self, settings: Settings) -> dict[str, str]:
        """The stored ones, but for what OpenAI retires, for which this gives the successor."""
        values = {field: settings.get(f"{self.name}_{field}") for field in self.fields}
        if _origin(values["base_url"]) == _origin(_OPENAI):
            model = values["model"]
            if any(model.startswith(each) for each in _RETIRED_TRANSCRIBERS):
                values["model"] = _TRANSCRIBER
            elif any(model.startswith(each) for each in _RETIRED_SPEAKERS):
                voice = values.get("voice", "")
                values |= {"model": _REALTIME, "voice": _RETIRED_VOICES.get(voice, voice)}
        return values

    def is_configured(self, settings: Settings) -> bool:
        return bool(settings.get(self.name + "_base_url"))

    def require(self, settings: Settings) -> None:
        if not self.is_configured(settings):
            advice = "See AI services in Settings."
            raise Failure("not_configured", f"{self.title} is not set up.", advice)

    def changes(self, settings: Settings, given: JsonOut) -> dict[str, str]:
        """What is left out stays, unless the server changes: a key is for one server."""
        if any(field not in self.fields for field in given):
            raise SettingError(f"{self.name} takes only {', '.join(self.fields)}.")
        checked = {
            field: settings.named(f"{self.name}_{field}").checked(given[field]) for field in given
        }
        stored = self.values(settings)
        address = checked.get("base_url", stored["base_url"])
        if _origin(address) != _origin(stored["base_url"]):
            stored = dict.fromkeys(self.fields, "")
        values = stored | checked
        for field in ("model", "voice"):
            if address and values.get(field) == "":
                lack = f"{self.title} needs the name of a {field}."
                raise SettingError(lack, field=f"{self.name}_{field}")
        if _origin(address) == _origin(_OPENAI) and not values["api_key"]:
            raise SettingError("OpenAI needs an API key.", field=self.name + "_api_key")
        return {f"{self.name}_{field}": value for field, value in values.items()}


TO_TEXT = Direction(
    "stt",
    "Speech to text",
    "/audio/transcriptions",
    "language",
    ("OpenAI", _OPENAI, _TRANSCRIBER, ""),
    ("Whisper server", "http://localhost:8000/v1", "whisper-1", ""),
    ("FunASR", "http://localhost:8000/v1", "sensevoice", ""),
)
TO_SPEECH = Direction(
    "tts",
    "Text to speech",
    "/audio/speech",
    "voice",
    ("OpenAI", _OPENAI, _REALTIME, "alloy"),
    ("Kokoro", "http://localhost:8880/v1", "kokoro", "af_heart"),
)
DIRECTIONS = (TO_TEXT, TO_SPEECH)


class SpeechService:
    """Where one direction's requests go. Raises Failure if the settings name no server."""

    def __init__(self, direction: Direction, settings: Settings) -> None:
        direction.require(settings)
        self.values = direction.values(settings)
        self.key = self.values["api_key"]
        self.headers = {"Authorization": "Bearer " + self.key} if self.key else {}
        base = parse_url(self.values["base_url"])
        self.label = base.authority
        path, mark, query = base.path.partition("?")
        path = path.rstrip("/") or "/v1"
        model = self.values["model"]
        self.is_realtime = direction is TO_SPEECH and model.startswith("gpt-realtime")
        if self.is_realtime:
            path = path.replace(direction.endpoint, "") + "/realtime"
            mark, query = "?", (query and query + "&") + "model=" + escaped(model)
        elif not path.endswith(direction.endpoint):
            path += direction.endpoint
        self.url = Url(base.scheme, base.host, base.port, path + mark + query)


def _origin(address: str) -> str:
    return address and parse_url(address).origin
