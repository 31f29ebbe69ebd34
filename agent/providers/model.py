"""The model that the settings name, and its fallback."""

from typing import TYPE_CHECKING, Callable

from agent.providers import errors
from agent.providers.errors import ModelError
from agent.providers.service import ModelService, not_configured
from system import jsontext, keys
from system.net import HttpClient, NetError
from system.ordering import ascending

if TYPE_CHECKING:
    from agent.messages import ToolSpec
    from agent.providers.outage import Outage
    from agent.providers.prompt import Prompt
    from agent.providers.reply import Reply
    from system.settings import Settings

MAX_MODEL_LIST_BYTES = 1024 * 1024  # OpenRouter describes hundreds of models at length.
_MAX_MODEL_LIST_VALUES = 64_000


class Model:
    def __init__(self, http: HttpClient, settings: "Settings") -> None:
        self.on_reply: Callable[[Reply], None] = lambda reply: None  # Whoever asked for it.
        self.outage: Outage | None = None
        self.is_online = http.is_online
        self._http = http
        self._settings = settings
        self._service: ModelService | None = None
        self._choice: tuple[object, ...] = ()

    @property
    def is_configured(self) -> bool:
        try:
            return bool(self.service().model)
        except ModelError:
            return False

    @property
    def has_others(self) -> bool:
        return bool(self._settings[keys.LLM_OTHERS])

    @property
    def silence_ms(self) -> int:
        """How long the first service may say nothing before the fallback is asked."""
        return self._settings[keys.LLM_FALLBACK_AFTER_S] * 1000

    def service(self) -> ModelService:
        """The same object until the model's settings change."""
        settings = self._settings
        choice = (
            settings[keys.LLM_BASE_URL].strip(),
            settings[keys.LLM_PROVIDER].strip(),
            settings[keys.LLM_MODEL].strip(),
            settings[keys.LLM_API_KEY].strip(),
            settings[keys.LLM_CONTEXT_TOKENS],
            settings[keys.LLM_MAX_TOKENS],
            settings[keys.LLM_EFFORT],
        )
        if not self._service or self._choice != choice:
            self._service, self._choice = ModelService(*choice), choice
        return self._service

    def fallback(self) -> ModelService | None:
        """The model to ask when `service` cannot answer. Raises ModelError."""
        if not self._settings[keys.LLM_FALLBACK]:
            return None
        from agent.providers.roster import Roster

        roster = Roster(self._settings)
        entry, settings = roster.fallback, self._settings
        if not entry or entry is roster.in_use:
            return None
        fields = entry.fields
        return ModelService(
            fields["base_url"],
            fields["provider"],
            fields["model"],
            entry.key,
            fields["context_tokens"],
            settings[keys.LLM_MAX_TOKENS],
            settings[keys.LLM_EFFORT],
        )

    def prompt(
        self, system: str, tools: list[ToolSpec], service: ModelService | None = None
    ) -> Prompt:
        """An empty conversation. It stays with today's service if the settings change."""
        from agent.providers.prompt import Prompt

        service = service or self.service()
        if not service.model:
            raise not_configured("No model is chosen yet.")
        return Prompt(self._http, service, system, tools, self.on_reply)

    async def list_models(self, service: ModelService | None = None) -> list[str]:
        """The names that the service offers, sorted. Most services check the key for this."""
        service = service or self.service()
        url = service.url("/models")
        if service.profile.dialect == "anthropic":  # It pages by 20 unless told, and takes 1,000.
            url.path += ("&" if "?" in url.path else "?") + "limit=1000"
        try:
            async with self._http.request("GET", url, service.headers) as answer:
                if answer.status != 200:
                    raise await errors.from_response(service, answer)
                body = await answer.read_all(MAX_MODEL_LIST_BYTES)
        except NetError as error:
            raise errors.from_network(error)
        try:
            listed = jsontext.loads(body, _MAX_MODEL_LIST_VALUES)["data"]
            names = [entry["id"] for entry in listed or ()]
            # Gemini lists "models/NAME" and takes "NAME".
            return ascending({name[7:] if name.startswith("models/") else name for name in names})
        except (ValueError, KeyError, TypeError, AttributeError):
            raise errors.not_a_model_service(service)
