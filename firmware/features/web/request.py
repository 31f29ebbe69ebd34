"""http_request: one call of a web API, once a person has allowed its method at its host."""

from typing import TYPE_CHECKING

from agent.receipts import DONE, WARNING, Receipt
from firmware.features.web import reading
from system import jsontext, keylike, text
from system.errors import Failure
from system.net.secret_request import SecretRequest, as_json, readable
from tools_registry.tool import DESTRUCTIVE, SENSITIVE, Action, ToolError, filled

if TYPE_CHECKING:
    from system.net import HttpClient
    from system.net.answer import Answer
    from system.secrets import Secrets
    from system.shapes import JsonIn, JsonOut

MAX_SENT_BYTES = 6000  # Of the headers and the body. All of it is shown for approval.
PAGE_BYTES = 6000
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
# With these, a server may act on another method than the one that was allowed.
_METHOD_HEADERS = ("x-http-method-override", "x-http-method", "x-method-override")
_TOLD_HEADERS = ("content-type", "location", "link", "retry-after", "etag", "allow")


class ApiCall:
    """Making one checks all of it, secrets included, so nobody is asked about one that fails."""

    def __init__(
        self, http: HttpClient, secrets: Secrets, arguments: JsonIn, is_owners: bool
    ) -> None:
        url = self._url = reading.checked_url(arguments["url"])
        headers = _headers(arguments.get("headers", {}))
        lines = [f"{name}: {headers[name]}" for name in sorted(headers)]
        body = _body(arguments, headers)
        self._content = "\n".join(lines + ([body] if body else []))
        if len(self._content.encode()) > MAX_SENT_BYTES:
            raise ToolError(f"too_large: headers and body have at most {MAX_SENT_BYTES} bytes.")
        method = self._method = arguments.get("method", "POST" if body else "GET")
        self._offset = arguments.get("offset", 0)
        if self._offset and method != "GET":
            raise ToolError(f"bad_arguments: offset would send the {method} again. Leave it out.")
        self._request = SecretRequest(
            http, secrets, method, url, headers, body, reading.TIMEOUT_MS, is_owners
        )

    def action(self) -> Action:
        url, is_safe = self._url, self._method in _SAFE_METHODS
        sent = readable(url) + ("\n" + self._content if self._content else "")
        return Action(
            SENSITIVE if is_safe else DESTRUCTIVE,
            f"{self._method} {keylike.masked(sent)}",  # The audit log keeps it.
            f"{self._method} {url.authority}",
            sent.partition("://")[2].rstrip("/"),
            source=url.authority,
            receipt="" if is_safe else self._receipt,
        )

    async def send(self) -> JsonOut:
        async with self._request as answer:
            given = answer.headers
            headers = {name: text.clip(given[name], 400) for name in _TOLD_HEADERS if name in given}
            result = await self._text(answer) | {"status": answer.status, "headers": headers}
        if self._request.moved_to:  # Another site needs a call, and an approval, of its own.
            result["redirect"] = text.clip(readable(self._request.moved_to), reading.MAX_URL_BYTES)
        return result

    async def _text(self, answer: Answer) -> dict[str, object]:
        try:
            if await answer.peek():
                reading.require_text(answer)
            part = await reading.text_from(answer, self._offset, PAGE_BYTES)
            reading.require_legible(answer)
        except Failure as failure:
            if self._method in _SAFE_METHODS and answer.status < 300:
                raise
            # After an error, the model would send it again.
            return {"text": "", "note": "The answer's body was not read. " + failure.coded}
        if self._method != "GET" and part.pop("next_offset", None):
            part["note"] = f"This is only the first {PAGE_BYTES} bytes of the answer."
        return part

    def _receipt(self, result: JsonIn) -> Receipt:
        address = keylike.masked(readable(self._url).partition("?")[0])
        place = text.clip(address.partition("://")[2], 160)
        is_taken = 200 <= result["status"] < 300
        outcome = "which accepted it" if is_taken else f"which answered {result['status']}"
        return Receipt(f"Sent {self._method} to {place}, {outcome}", DONE if is_taken else WARNING)


def _headers(given: JsonIn) -> dict[str, str]:
    if not all(type(value) in (str, int) for value in given.values()):
        raise ToolError('bad_arguments: each header is a name and text, as {"Accept": "text/csv"}.')
    headers = {name.lower(): str(value) for name, value in given.items()}
    if any(name in headers for name in _METHOD_HEADERS):
        raise ToolError("bad_arguments: give the method in method, not in a header.")
    return headers


def _body(arguments: JsonIn, headers: dict[str, str]) -> str | None:
    given = filled(arguments, "body", "json")
    if len(given) > 1:
        raise ToolError("bad_arguments: give body or json, not both.")
    if given != ["json"]:
        return arguments.get("body") or None
    value = arguments["json"]
    if isinstance(value, str):  # Some models write the JSON out.
        try:
            value = jsontext.loads(value)
        except ValueError as error:
            raise ToolError(f"bad_arguments: json was given as text, and {error}.")
    return as_json(value, headers)
