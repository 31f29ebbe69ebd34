"""Requests to an authorization server, and the reading of what it answers."""

import binascii
from typing import TYPE_CHECKING

from system import jsontext, text
from system.errors import Failure
from system.net.url import escaped

if TYPE_CHECKING:
    from system.net import HttpClient
    from system.shapes import JsonIn

TIMEOUT_MS = 20_000
MAX_ANSWER_BYTES = 64 * 1024


async def ask(
    http: HttpClient, url: str, body: bytes | None = None, headers: dict[str, str] | None = None
) -> tuple[int, JsonIn]:
    """A GET or, with `body`, a POST. What is not a JSON object is read as an empty one."""
    headers = {"Accept": "application/json"} | (headers or {})
    async with http.request("POST" if body else "GET", url, headers, body, TIMEOUT_MS) as response:
        if not body and response.status != 200:  # A site's page for “not found” can be huge.
            return response.status, {}
        data = await response.read_all(MAX_ANSWER_BYTES)
    try:
        answer = jsontext.loads(data)
    except ValueError:
        answer = None
    return response.status, answer if isinstance(answer, dict) else {}


async def post_as(
    http: HttpClient, client: JsonIn, url: str, fields: dict[str, str]
) -> tuple[int, JsonIn]:
    """A form, with the client's proof of who it is."""
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    if client["method"] == "client_secret_basic":
        pair = f"{escaped(client['id'])}:{escaped(client['secret'])}"
        headers["Authorization"] = "Basic " + base64(pair.encode())
    else:
        fields = fields | {"client_id": client["id"], "client_secret": client["secret"]}
    return await ask(http, url, query(fields).encode(), headers)


def query(fields: dict[str, str]) -> str:
    """Without the empty ones."""
    return "&".join([f"{name}={escaped(value)}" for name, value in fields.items() if value])


def base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def words(answer: JsonIn, key: str) -> str:
    value = answer.get(key)
    return value if isinstance(value, str) else ""


def listed(answer: JsonIn, key: str) -> list[str]:
    value = answer.get(key)
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def reason(answer: JsonIn, hidden: tuple[str, ...] = ()) -> str:
    """Why it refused, without any of the `hidden` secrets that it may echo."""
    said = words(answer, "error_description") or words(answer, "error") or "no reason given"
    for secret in filter(None, hidden):
        said = said.replace(secret, "[token]")
    return text.one_line(said, 200).rstrip(".")


def failed(sentence: str) -> Failure:
    return Failure("sign_in_failed", sentence)
