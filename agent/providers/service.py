"""The owner's choice of service and model, worked out from the settings."""

from typing import TYPE_CHECKING

from agent.providers.errors import ModelError
from agent.providers.profiles import profile_for
from system.net import NetError, Url, parse_url

if TYPE_CHECKING:
    from agent.providers.anthropic import Anthropic
    from agent.providers.openai import OpenAi
    from agent.providers.profiles import Profile
    from agent.providers.responses import Responses

AUTOMATIC_OUTPUT_TOKENS = 8192

_ENDPOINTS = ("/chat/completions", "/responses", "/messages", "/models")


class ModelService:
    """A model and its server. Raises ModelError if the settings do not say how to reach it."""

    def __init__(
        self,
        base_url: str,
        provider: str,
        model: str,
        key: str,
        context_tokens: int = 0,
        max_tokens: int = 0,
        effort: str = "default",
    ) -> None:
        self.key = key
        profile = self.profile = profile_for(base_url, provider)
        if not (base_url or profile.base_url):
            raise not_configured("No model is set up yet.")
        try:
            base = self._base = parse_url(base_url or profile.base_url)
        except NetError as error:
            raise not_configured("The model's address cannot be used. " + error.message)
        self.label = profile.label_at(base)
        if profile.serves(base.host) and not self.key:
            raise not_configured(f"{self.label} needs an API key.")
        if self.key and not 0x20 < min(self.key.encode()) <= max(self.key.encode()) < 0x7F:
            raise ModelError(
                "auth",
                "The API key holds a space or a stray character. Enter it again in Settings.",
            )

        self.model = model or profile.model
        self.title = f"{self.model} ({self.label})"
        self.context_tokens = context_tokens or profile.context_tokens
        # A hosted model takes far more than the device sends, so a long reply needs none of that.
        self._shares_window = bool(context_tokens) or not profile.hosts
        self.output_tokens = self.output_within(max_tokens)
        self.reserve_tokens = self.output_tokens if self._shares_window else self.output_within(0)
        effort = "" if effort == "default" else effort
        style = profile.dialect_for(self.model, effort)
        if profile.dialect == "openai" and base.path.partition("?")[0].endswith("/responses"):
            style = "responses"
        # Stamped on each reply. What a service asks to have back is shown to no other.
        self.origin = profile.name + "@" + base.authority
        if profile.is_gateway or style == "responses":
            self.origin += ("/responses/" if style == "responses" else "/") + self.model
        self.dialect = _dialect(style, profile, profile.options(self.model, effort, style))
        self.headers = self.dialect.headers(self.key)
        self.chat_url = self.url(self.dialect.ENDPOINT)

    def output_within(self, cap: int) -> int:
        """The most that a reply may have under the owner's cap, which is 0 for automatic."""
        if not cap:
            return min(AUTOMATIC_OUTPUT_TOKENS, self.context_tokens // 4)
        return min(cap, self.context_tokens // 2) if self._shares_window else cap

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


def _dialect(
    style: str, profile: Profile, options: dict[str, object]
) -> Anthropic | OpenAi | Responses:
    """Only the one in use is loaded."""
    if style == "anthropic":
        from agent.providers.anthropic import Anthropic

        return Anthropic(options)
    if style == "responses":
        from agent.providers.responses import Responses

        return Responses(options)
    from agent.providers.openai import OpenAi

    return OpenAi(profile, options)


def not_configured(problem: str) -> ModelError:
    return ModelError("not_configured", problem + " Open Settings to set up the model.")
