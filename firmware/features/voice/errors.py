"""How a speech service fails, in words that name the next step."""

from typing import TYPE_CHECKING

from agent.providers.errors import body_of, detail_of, is_retirement, quote_of
from system.errors import Failure
from system.net import NetError

if TYPE_CHECKING:
    from firmware.features.voice.service import SpeechService
    from system.net.response import Response

_STATUS_OF_WORD = (("api_key", 401), ("rate_limit", 429), ("quota", 429), ("server_error", 500))


def from_network(error: NetError) -> Failure:
    if error.code == "offline":
        return Failure("network", "There is no network. Connect to Wi-Fi in Settings.")
    advice = " Check the speech service's address in Settings."
    return Failure("network", error.message + (advice if error.code in ("dns", "connect") else ""))


def not_a_speech_service(service: SpeechService) -> Failure:
    return Failure(
        "server",
        f"{service.label} did not answer like a speech service. Check its address in Settings "
        "(it often ends in /v1).",
    )


async def from_response(service: SpeechService, response: Response) -> Failure:
    quote = quote_of(detail_of(await body_of(response)), service.key)
    return from_status(service, response.status, quote)


def from_event(service: SpeechService, event: object) -> Failure:
    """For an error that came over a WebSocket, and so without a status."""
    detail = detail_of(event)
    said = str(detail)
    known = [status for word, status in _STATUS_OF_WORD if word in said]
    return from_status(service, known[0] if known else 400, quote_of(detail, service.key))


def from_status(service: SpeechService, status: int, quote: str) -> Failure:
    label = service.label
    if is_retirement(status, quote.lower()):
        model = service.values["model"]
        return Failure("refused", f'{label} has retired "{model}". Choose another in Settings.')
    if status in (401, 403):
        problem = "did not accept the API key" if service.key else "needs an API key"
        return Failure("auth", f"{label} {problem}. Enter one in Settings.")
    if status in (402, 429):
        return Failure("rate", f"{label} is limiting your requests. Try again later.{quote}")
    if status >= 500:
        return Failure("server", f"{label} had an error (HTTP {status}). Try again.{quote}")
    if status == 411:
        return Failure("refused", f"{label}, or a proxy before it, takes no streamed upload.")
    if status < 400 or status == 405 or (status == 404 and "model" not in quote.lower()):
        return not_a_speech_service(service)
    advice = "Check the speech service in Settings."
    return Failure("refused", f"{label} refused the request (HTTP {status}). {advice}{quote}")
