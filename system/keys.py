"""The core's settings. A feature declares its own."""

from typing import Any

from system.setting import Server, Setting, choice, flag, text, whole
from system.zones import Zone

MAX_MODELS = 8
MAX_NETWORKS = 8


def _zone(value: object) -> str:
    try:
        return Zone(str(value)).name
    except ValueError:
        raise ValueError("an IANA zone name, such as Europe/Paris or Asia/Shanghai")


def _models(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list) or len(value) > MAX_MODELS:
        raise ValueError(f"a list of at most {MAX_MODELS} models")
    if not all(isinstance(each, dict) for each in value):
        raise ValueError("a list of objects")
    return [
        {name: field.checked(each.get(name, field.default)) for name, field in OF_MODEL}
        for each in value
    ]


def _model_keys(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ValueError("an object of keys")
    return {place: LLM_API_KEY.checked(key) for place, key in value.items()}


def _logins(value: object) -> list[list[str]]:
    if not isinstance(value, list) or not all(type(e) is list and len(e) == 2 for e in value):
        raise ValueError("a list of names with their passwords")
    return [[WIFI_SSID.checked(ssid), WIFI_PASSWORD.checked(password)] for ssid, password in value]


TIMEZONE = Setting("timezone", "UTC", _zone)
TIME_SERVER = Setting("time_server", "", text(260))
BRIGHTNESS = Setting("brightness", 80, whole(5, 100))
ORIENTATION = Setting(
    "orientation", "portrait", choice("portrait", "landscape", "landscape_flipped", "auto")
)
PINYIN = Setting("pinyin", False, flag)
VOLUME = Setting("volume", 60, whole(0, 100))
AUTONOMY = Setting("autonomy", "supervised", choice("read_only", "supervised", "full"))
APPROVAL_TIMEOUT_S = Setting("approval_timeout_s", 120, whole(1, 3600))
STALL_TIMEOUT_S = Setting("stall_timeout_s", 660, whole(1, 3600))  # A LAN model may take 600 s.
MAX_STEPS = Setting("max_steps", 40, whole(1, 200))
TOOL_GROUPS_OFF = Setting("tool_groups_off", "", text(2048))  # Names, with spaces between.
CAVEAT_ALWAYS = Setting("caveat_always", False, flag)  # In chat services, under small talk too.
GROUPS_ALWAYS = Setting("groups_always", False, flag)  # In a group, answers without a mention too.
SETUP_DONE = Setting("setup_done", False, flag)
STANDALONE = Setting("standalone", True, flag)  # If not, a host on USB answers for the model.
WIFI_SSID = Setting("wifi_ssid", "", text(32, trim=False), is_private=True)
WIFI_PASSWORD = Setting("wifi_password", "", text(64, trim=False), is_secret=True)
# The networks that were used before that one. system/networks.py reads and writes all three.
WIFI_OTHERS: Setting[list[list[str]]] = Setting("wifi_others", [], _logins, is_secret=True)
LLM_BASE_URL = Setting("llm_base_url", "", text(512), is_private=True)
LLM_MODEL = Setting("llm_model", "", text(200), is_private=True)
LLM_PROVIDER = Setting("llm_provider", "", text(32), is_private=True)
LLM_API_KEY = Setting("llm_api_key", "", text(2048), is_secret=True)
LLM_CONTEXT_TOKENS = Setting("llm_context_tokens", 0, whole(0, 2_000_000), is_private=True)
LLM_MAX_TOKENS = Setting("llm_max_tokens", 0, whole(0, 32_768))  # Of a reply. 0 is automatic.
LLM_EFFORT = Setting("llm_effort", "default", choice("default", "low", "medium", "high"))
OF_MODEL: tuple[tuple[str, Setting[Any]], ...] = (
    ("base_url", LLM_BASE_URL),
    ("model", LLM_MODEL),
    ("provider", LLM_PROVIDER),
    ("context_tokens", LLM_CONTEXT_TOKENS),
)
# The models that are not in use. agent/providers/roster.py reads and writes these three.
LLM_OTHERS: Setting[list[dict[str, Any]]] = Setting("llm_others", [], _models, is_private=True)
LLM_OTHER_KEYS: Setting[dict[str, str]] = Setting("llm_other_keys", {}, _model_keys, is_secret=True)
LLM_FALLBACK = Setting("llm_fallback", "", text(512), is_private=True)
LLM_FALLBACK_AFTER_S = Setting("llm_fallback_after_s", 30, whole(1, 600))  # Of silence.
# Marks a model that the simulator stored, and may replace.
LLM_SUPPLIED = Setting("llm_supplied", "", text(16), is_private=True)
LLM = Server(
    "the model",
    LLM_BASE_URL,
    LLM_API_KEY,
    LLM_MODEL,
    LLM_PROVIDER,
    LLM_CONTEXT_TOKENS,
    LLM_SUPPLIED,
)
