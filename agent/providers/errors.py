"""Turns whatever went wrong into a plain message with a next step, and a plan for retrying."""

from typing import TYPE_CHECKING, Protocol

from agent.providers import retry_after
from system import jsontext, text
from system.errors import Failure
from system.net import NetError

if TYPE_CHECKING:
    from agent.providers.profiles import Profile
    from system.net import Url
    from system.net.response import Response
    from system.shapes import JsonIn

    class Addressee(Protocol):
        """What a message tells of the service."""

        label: str
        model: str
        key: str
        profile: Profile
        chat_url: Url


MAX_WAIT_MS = 120_000  # A service that asks for longer is not waited for.
MAX_ERROR_BODY_BYTES = 32 * 1024
_ERROR_BODY_MS = 5000
_MAX_QUOTE_BYTES = 240
_SECRET_RUN_BYTES = 6  # A word that shares this much with the key is hidden.

# Seconds before each retry, unless the service names a time.
_BUSY_BACKOFF_S = (2, 4, 8, 16, 32)  # Over a minute in all, since most limits are per minute.
_FAULT_BACKOFF_S = (1, 2, 4)
_NETWORK_BACKOFF_S = {"dropped": (1, 2), "connect": (1,), "dns": (1,)}

# Fragments of the services' error bodies, in lower case.
_NO_CREDIT = (
    "exceeded_current_quota",
    "insufficient_quota",
    "insufficient balance",
    "credit balance is too low",
    "arrearage",
    "billing_hard_limit",
    "billing_error",
)
_BAD_KEY = ("api key not valid", "api_key_invalid", "valid api key", "authentication_error")
_OVERFLOW = (
    "context_length_exceeded",
    "maximum context length",
    "exceeds the context",
    "exceeded model token limit",
    "token length too long",
    "range of input length",
    "input token count",
    "exceed_context_size",
    "exceed context limit",
    "prompt is too long",
    "prompt too long",
    "max context length",
)
_NO_MODEL = ("model_not_found", "model not exist", "not a valid model", "invalid model")
_RETIRED = ("has been deprecated", "decommissioned", "retired", "no longer available")
_FILTERED = ("content_filter", "moderation", "flagged", "data_inspection_failed")
_DAILY = ("tpd", "per day", "perday", "per-day")
_STATUS_OF_TYPE = (("rate_limit", 429), ("overloaded", 529), ("invalid_request", 400))


class ModelError(Failure):
    """A failure of the model's service.

    `code` is not_configured, auth, credit, model, overflow, rate, network, certificate, clock,
    bad_request or server. What is worth retrying has a `backoff_s`, and a `reason` to show.
    """

    def __init__(
        self, code: str, message: str, reason: str = "", backoff_s: tuple[int, ...] = ()
    ) -> None:
        super().__init__(code, message)
        self.reason = reason
        self.backoff_s = backoff_s
        self.wait_ms: int | None = None  # If the service named a time.

    def retry_ms(self, retries: int) -> int | None:
        """The wait before the next try, after that many. None if there is to be none."""
        if retries >= len(self.backoff_s):
            return None
        wait_ms = 1000 * self.backoff_s[retries] if self.wait_ms is None else self.wait_ms
        return wait_ms if wait_ms <= MAX_WAIT_MS else None


def from_network(error: NetError) -> ModelError:
    kind, message = error.code, error.message
    if kind in ("certificate", "clock"):
        return ModelError(kind, message)
    if kind == "offline":
        return ModelError("network", "There is no network. Connect to Wi-Fi in Settings.")
    if kind in ("timeout", "too_large"):
        return ModelError("server", message + " Try again, or choose another model in Settings.")
    if kind == "dropped":
        advice, reason = " Check the network, then try again.", "Connection lost"
    else:
        advice, reason = " Check the network, and the model's address in Settings.", "No connection"
    return ModelError("network", message + advice, reason, _NETWORK_BACKOFF_S.get(kind, ()))


def cut_short(service: Addressee) -> ModelError:
    return from_network(NetError("dropped", f"The reply from {service.label} was cut off."))


def garbled(service: Addressee) -> ModelError:
    message = f"The reply from {service.label} could not be read. Try again."
    return ModelError("server", message, "Garbled reply", _FAULT_BACKOFF_S[:1])


def not_a_model_service(service: Addressee) -> ModelError:
    return ModelError(
        "bad_request",
        f"{service.chat_url.authority} did not answer like a model service. Check the address in "
        "Settings (it often ends in /v1), and whether this Wi-Fi needs a sign-in.",
    )


async def body_of(response: "Response") -> object:
    response.deadline.restart(_ERROR_BODY_MS)
    try:
        return jsontext.loads(await response.read_all(MAX_ERROR_BODY_BYTES))
    except (NetError, ValueError):  # A proxy's page of HTML, say. The status must do.
        return None


async def from_response(service: Addressee, response: "Response") -> ModelError:
    error = _classify(service, response.status, await body_of(response), response.headers)
    verdict = response.headers.get("x-should-retry")
    if verdict == "false":
        error.backoff_s = ()
    elif verdict == "true" and not error.backoff_s:
        error.reason, error.backoff_s = "Service error", _FAULT_BACKOFF_S
    return error


def from_event(service: Addressee, event: object) -> ModelError:
    """For an error that came after status 200."""
    detail = detail_of(event)
    status = detail.get("code")
    if not isinstance(status, int) or not 400 <= status < 600:
        said = str(detail).lower()
        known = [code for fragment, code in _STATUS_OF_TYPE if fragment in said]
        status = known[0] if known else 400 if _mentions(said, _OVERFLOW + _FILTERED) else 500
    return _classify(service, status, event, {})


def _classify(service: Addressee, status: int, body: object, headers: dict[str, str]) -> ModelError:
    detail = detail_of(body)
    said = str(detail).lower()
    quote = quote_of(detail, service.key)
    error = _lasting(service, status, said, quote)
    if error:
        return error
    label = service.label
    wait_ms = retry_after.wait_ms(headers, said)
    when = "in " + retry_after.in_words(wait_ms) if wait_ms else "in a minute"
    if status in (503, 529) or "overloaded" in said:
        message = f"{label} is overloaded. Try again {when}."
        error = ModelError("server", message, "Service busy", _BUSY_BACKOFF_S)
    elif status == 429:
        message = f"{label} is limiting your requests. Try again {when}, or raise your rate limit."
        error = ModelError("rate", message, "Rate limited", _BUSY_BACKOFF_S)
    elif status >= 500 or status in (408, 409):
        message = f"{label} had an error (HTTP {status}). Try again {when}.{quote}"
        error = ModelError("server", message, "Service error", _FAULT_BACKOFF_S)
    else:
        advice = "Try a new chat, or check the model in Settings."
        error = ModelError(
            "bad_request", f"{label} refused the request (HTTP {status}). {advice}{quote}"
        )
    error.wait_ms = wait_ms
    return error


def _lasting(service: Addressee, status: int, said: str, quote: str) -> ModelError | None:
    """The failures that waiting does not cure."""
    label, model = service.label, service.model
    # Qwen uses OpenAI's words for "no credit" to mean too many tokens a minute.
    is_qwen_rate = service.profile.name == "qwen" and status == 429 and "free" not in said
    if status == 402 or (_mentions(said, _NO_CREDIT) and not is_qwen_rate):
        advice = "Top it up, or choose another service in Settings."
        return ModelError("credit", f"Your {label} account has no credit left. {advice}")
    if status == 401 or _mentions(said, _BAD_KEY):
        problem = "did not accept the API key" if service.key else "needs an API key"
        advice = "Enter one made for this address in Settings."
        return ModelError("auth", f"{label} {problem}. {advice}")
    if status == 429:  # Before overflow, because these texts mention tokens too.
        if not _mentions(said, _DAILY):
            return None
        advice = "Try again tomorrow, or raise the limit on your account."
        return ModelError("rate", f"Today's limit at {label} is used up. {advice}")
    if status == 413 or _mentions(said, _OVERFLOW):
        advice = "Start a new chat, or send less at once."
        return ModelError("overflow", f"The conversation is too long for {model}. {advice}")
    if status >= 500:
        return None
    if "support tool" in said:
        return ModelError("model", f"{model} cannot use tools. Choose another model in Settings.")
    if is_retirement(status, said):
        advice = "Choose another in Settings."
        return ModelError("model", f'{label} has retired "{model}". {advice}')
    if _mentions(said, _NO_MODEL) or (status == 404 and "model" in said):
        advice = "Choose another in Settings."
        return ModelError("model", f'{label} has no model "{model}" for you. {advice}')
    if _mentions(said, _FILTERED):
        advice = "Reword it, or start a new chat."
        return ModelError("bad_request", f"The content filter at {label} refused this. {advice}")
    if status == 403:
        advice = "Check the API key's permissions, or choose another model in Settings."
        return ModelError("auth", f"{label} denied access. {advice}{quote}")
    if status < 400 or status in (404, 405):
        return not_a_model_service(service)
    return None


def is_retirement(status: int, said: str) -> bool:
    return status == 410 or ("model" in said and _mentions(said, _RETIRED))


def _mentions(said: str, fragments: tuple[str, ...]) -> bool:
    return any(fragment in said for fragment in fragments)


def detail_of(body: object) -> JsonIn:
    """The error object, from any of the wrappings that services use."""
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body.get("detail") or body
    return body if isinstance(body, dict) else {"message": body}


def quote_of(detail: JsonIn, key: str) -> str:
    """The service's own words, without anything that looks like a part of a key."""
    message = detail.get("message")
    if not isinstance(message, str) or not message.strip():
        return ""
    words = text.clip(message, 2 * _MAX_QUOTE_BYTES).split()
    shown = " ".join(["[hidden]" if _is_secret(word, key) else word for word in words])
    return " It said: " + text.clip(shown, _MAX_QUOTE_BYTES)


def _is_secret(word: str, key: str) -> bool:
    if "***" in word or word.lstrip("<(['\"").startswith(("sk-", "ak-", "org-")):
        return True
    data, secret = word.encode(), key.encode()
    run = min(_SECRET_RUN_BYTES, len(secret))
    return run > 0 and any(data[at : at + run] in secret for at in range(len(data) - run + 1))
