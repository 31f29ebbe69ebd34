"""The owner's choice of service and model, worked out from the settings."""

from typing import TYPE_CHECKING

from agent.providers.errors import ModelError
from agent.providers.profiles import profile_for
from system.net import NetError, Url, parse_url

if TYPE_CHECKING:
    from agent.providers.anthropic import Anthropic
    from agent.providers.openai import OpenAi
    from agent.providers.profiles import Profile
    from system.settings import Settings

MAX_OUTPUT_TOKENS = 8192

_KEYS = ("llm_base_url", "llm_provider", "llm_model", "llm_api_key", "llm_context_tokens")
_ENDPOINTS = ("/chat/completions", "/messages", "/models")


def choice_in(settings: "Settings") -> list[str]:
    return [str(settings.get(key)).strip() for key in _KEYS]


class ModelService:
    """A model and its server. Raises ModelError if the settings do not say how to reach it."""

    def __init__(self, choice: list[str]) -> None:
        base_url, provider, model, self.key, context_tokens = self.choice = choice
        profile = self.profile = profile_for(base_url, provider)
        if not (base_url or profile.base_url):
            raise not_configured("No model is set up yet.")
        try:
            base = self._base = parse_url(base_url or profile.base_url)
        except NetError as error:
            raise not_configured("The model's address cannot be used. " + error.message)
        self.label = profile.label if profile.base_url else base.authority
        if profile.serves(base.host) and not self.key:
            raise not_configured(f"{self.label} needs an API key.")
        if self.key and not 0x20 < min(self.key.encode()) <= max(self.key.encode()) < 0x7F:
            raise ModelError(
                "auth",
                "The API key holds a space or a stray character. Enter it again in Settings.",
            )

        self.model = model or profile.model
        self.context_tokens = int(context_tokens) or profile.context_tokens
        self.reserve_tokens = min(MAX_OUTPUT_TOKENS, self.context_tokens // 4)
        # Stamped on each reply. What a service asks to have back is shown to no other.
        self.origin = profile.name + "@" + base.authority
        if profile.is_gateway:
            self.origin += "/" + self.model
        self.dialect = _dialect(profile)
        self.headers = self.dialect.headers(self.key)
        self.chat_url = self.url(self.dialect.ENDPOINT)

    def url(self, endpoint: str) -> Url:
        """Forgives a base address given with an endpoint, a last slash, or no version."""
        base = self._base
        path, mark, query = base.path.partition("?")
        path = path.rstrip("/")
        for known in _ENDPOINTS:
            if path.endswith(known):
                path = path[: -len(known)]
                break
        else:
            if self.profile.dialect == "anthropic" and not path.endswith("/v1"):
                path += "/v1"
            elif not path and self.profile.base_url:
                path = parse_url(self.profile.base_url).path.rstrip("/")
        return Url(base.scheme, base.host, base.port, path + endpoint + mark + query)


def _dialect(profile: Profile) -> Anthropic | OpenAi:
    """Only the one in use is loaded."""
    if profile.dialect == "anthropic":
        from agent.providers.anthropic import Anthropic

        return Anthropic(profile)
    from agent.providers.openai import OpenAi

    return OpenAi(profile)


def not_configured(problem: str) -> ModelError:
    return ModelError("not_configured", problem + " Open Settings to set up the model.")
