"""What differs from one service to the next, as data."""

from system.net import NetError, Url, parse_url

# Far below what hosted models take: the device holds the prompt in RAM and resends it each step.
CONTEXT_TOKENS = 32_768

TEXT_ENUMS = "enum of other than text"  # Among the keywords that a service refuses.

_HOSTED_PATIENCE_MS = 180_000
_LOCAL_PATIENCE_MS = 600_000  # A small computer reads a long prompt for minutes, in silence.


class Profile:
    def __init__(
        self,
        name: str,
        label: str,
        base_url: str,
        model: str,
        *,
        hosts: tuple[str, ...] = (),
        dialect: str = "openai",
        context_tokens: int = CONTEXT_TOKENS,
        cap_field: str = "max_tokens",
        needs_reasoning: bool = False,
        needs_signature: bool = False,
        is_gateway: bool = False,
        refused_keywords: tuple[str, ...] = (),
    ) -> None:
        self.name = name
        self.label = label
        self.base_url = base_url
        self.model = model  # The default.
        self.hosts = hosts  # A host is this service's if it is one of these, or under one.
        self.dialect = dialect
        self.context_tokens = context_tokens
        self.cap_field = cap_field
        self.needs_reasoning = needs_reasoning  # Past replies must carry `reasoning_content`.
        self.needs_signature = needs_signature  # Past calls must carry a thought signature.
        self.is_gateway = is_gateway  # Each model is really another service.
        self.refused_keywords = refused_keywords  # Of JSON Schema.
        self.needs_key = bool(hosts)
        self.patience_ms = _HOSTED_PATIENCE_MS if hosts else _LOCAL_PATIENCE_MS

    def serves(self, host: str) -> bool:
        return any(("." + host).endswith("." + own) for own in self.hosts)

    def label_at(self, url: Url) -> str:
        return self.label if self.base_url else url.authority

    def takes_effort(self, model: str) -> bool:
        """Whether the model can be told how hard to think."""
        if self.name == "openai":
            return _reasons(model)
        if self.name == "anthropic":
            return _claude_version(model) >= (4, 6)
        if self.name == "moonshot":
            return model.startswith("kimi-k3")
        return self.name not in ("qwen", "deepseek")

    def dialect_for(self, model: str, effort: str) -> str:
        """Chat completions refuses these models' tools, or their tools with an effort."""
        needs_responses = _gpt_version(model) >= (5, 6) or "-pro" in model or "-codex" in model
        if self.name == "openai" and (needs_responses or (effort and _reasons(model))):
            return "responses"
        return self.dialect

    def options(self, model: str, effort: str, dialect: str) -> dict[str, object]:
        """Fields that this model needs in every request. `effort` is empty for the model's own."""
        effort = effort if self.takes_effort(model) else ""
        options: dict[str, object] = {}
        if dialect == "anthropic":
            if effort:
                options["output_config"] = {"effort": effort}
            if effort or _claude_version(model) >= (5, 0):  # Those think unasked.
                # Thinking is bound to all before it, which loading tools or a trim changes.
                binding = {"prefix_mismatch_behavior": "drop_block"}
                options["thinking"] = {"type": "adaptive", "block_binding": binding}
        elif self.name == "moonshot" and self.takes_effort(model):
            # It has no medium, and its default can spend the whole output cap.
            options["reasoning_effort"] = "high" if effort in ("medium", "high") else "low"
        elif effort and (dialect == "responses" or self.name == "openrouter"):
            options["reasoning"] = {"effort": effort}
        elif effort:
            options["reasoning_effort"] = effort
        if dialect == "responses" and _reasons(model):
            options["include"] = ["reasoning.encrypted_content"]
        if self.name == "openai":
            # Obfuscation pads each token's event with random text, which defeats the stencil.
            usage = {"include_usage": True} if dialect == "openai" else {}
            options["stream_options"] = usage | {"include_obfuscation": False}
        elif self.name == "openrouter" and model.startswith("anthropic/"):
            options["cache_control"] = {"type": "ephemeral"}
        return options


PRESETS = (
    Profile(
        "moonshot",
        "Moonshot",
        "https://api.moonshot.ai/v1",
        "kimi-k2.6",
        hosts=("api.moonshot.ai", "api.moonshot.cn", "api.kimi.com"),
        cap_field="max_completion_tokens",
        needs_reasoning=True,
        refused_keywords=(
            "$comment",
            "$schema",
            "exclusiveMaximum",
            "exclusiveMinimum",
            "format",
            "prefixItems",
            "title",
        ),
    ),
    Profile(
        "openai",
        "OpenAI",
        "https://api.openai.com/v1",
        "gpt-5.4-mini",
        hosts=("api.openai.com",),
        cap_field="max_completion_tokens",
    ),
    Profile(
        "anthropic",
        "Anthropic",
        "https://api.anthropic.com/v1",
        "claude-sonnet-5",
        hosts=("api.anthropic.com",),
        dialect="anthropic",
    ),
    Profile(
        "deepseek",
        "DeepSeek",
        "https://api.deepseek.com",
        "deepseek-flash",
        hosts=("api.deepseek.com",),
        needs_reasoning=True,
    ),
    Profile(
        "openrouter",
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        "moonshotai/kimi-k2.6",
        hosts=("openrouter.ai",),
        is_gateway=True,
    ),
    Profile(
        "gemini",
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "gemini-flash-latest",
        hosts=("generativelanguage.googleapis.com",),
        needs_signature=True,
        refused_keywords=("$schema", "additionalProperties", "const", "propertyNames", TEXT_ENUMS),
    ),
    Profile(
        "qwen",
        "Qwen",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        "qwen-plus",
        hosts=(
            "dashscope.aliyuncs.com",
            "dashscope-intl.aliyuncs.com",
            "dashscope-us.aliyuncs.com",
        ),
    ),
    # Ollama silently drops what does not fit its window, so assume its default.
    Profile("ollama", "Ollama", "http://localhost:11434/v1", "qwen3:4b", context_tokens=4096),
    Profile("llamacpp", "llama.cpp", "http://localhost:8080/v1", "default", context_tokens=8192),
)
GENERIC = Profile("generic", "Other (OpenAI-style)", "", "")

_OLLAMA_PORT = 11434
_ALIASES = {"kimi": "moonshot", "claude": "anthropic", "google": "gemini", "dashscope": "qwen"}


def profile_named(provider: str) -> Profile | None:
    name = provider.strip().lower().replace(".", "").replace("-", "").replace("_", "")
    name = _ALIASES.get(name, name)
    for profile in PRESETS + (GENERIC,):
        if profile.name == name:
            return profile
    return None


def profile_for(base_url: str, provider: str = "") -> Profile:
    """The profile that `provider` names, else the one that the address implies."""
    named, implied = profile_named(provider), _implied_by(base_url)
    # People say "openai" for any server of that style, so the address knows better.
    if named and named.name == "openai" and implied and implied.dialect == "openai":
        return implied
    return named or implied or GENERIC


def _implied_by(base_url: str) -> Profile | None:
    try:
        url = parse_url(base_url)
    except NetError:
        return None
    for profile in PRESETS:
        if profile.serves(url.host):
            return profile
    return profile_named("ollama") if url.port == _OLLAMA_PORT else None


def _reasons(model: str) -> bool:
    is_o_series = model[:1] == "o" and model[1:2].isdigit()
    return is_o_series or (_gpt_version(model) >= (5, 0) and "-chat" not in model)


def _claude_version(model: str) -> tuple[int, ...]:
    """(4, 5) for claude-haiku-4-5-20251001, and (3, 7) for claude-3-7-sonnet."""
    words = model.split("-") if model.startswith("claude-") else []
    return tuple([int(word) for word in words if word.isdigit() and len(word) < 3] + [0, 0])[:2]


def _gpt_version(model: str) -> tuple[int, int]:
    major, _, minor = model[4:].partition("-")[0].partition(".")
    if not model.startswith("gpt-") or not (major + minor).isdigit() or not major:
        return 0, 0
    return int(major), int(minor or "0")
