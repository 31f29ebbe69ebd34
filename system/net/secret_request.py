"""A request that a model or an app wrote: the one place where {{secret:NAME}} is filled in.

In the answer, each secret that the host may know becomes its placeholder again. So a redirect's
address holds none, and whoever follows it comes through here, and its check of the host, anew.
"""

import binascii
import json
from typing import TYPE_CHECKING, Callable

from system.errors import Failure
from system.net.url import Url, escaped
from system.secrets import is_name, placeholder

if TYPE_CHECKING:
    from system.net.client import HttpClient
    from system.net.response import Response
    from system.secrets import Secrets

MAX_PLACEHOLDERS = 16  # In one address, header or body.
_MARKS = ("{{secret:", "}}")
_URL_MARKS = ("%7B%7Bsecret:", "%7D%7D")
_MIN_BASE64_BYTES = 8


class SecretRequest:
    """Use as `async with SecretRequest(...) as answer`. A Failure here means nothing was sent."""

    def __init__(
        self,
        http: HttpClient,
        secrets: Secrets,
        method: str,
        url: Url,
        headers: dict[str, str],
        body: str | None,
        timeout_ms: int,
        may_use_secrets: bool = True,
    ) -> None:
        def fill(text: str, encode: Callable[[str], str], marks: tuple[str, str] = _MARKS) -> str:
            if not may_use_secrets and marks[0] in text:
                raise Failure("forbidden", "Only the owner's requests may use a secret.")
            return _filled(text, marks, lambda name: encode(secrets.value_for(name, url)))

        filled = Url(url.scheme, url.host, url.port, fill(url.path, escaped, _URL_MARKS))
        data = None if body is None else fill(body, _encoding(headers)).encode()
        headers = {name: fill(value, str) for name, value in headers.items()}
        self._known = secrets.known_to(url.host)
        self._exchange = http.request(method, filled, headers, data, timeout_ms)

    async def __aenter__(self) -> "Answer":
        return Answer(await self._exchange.__aenter__(), self._known)

    async def __aexit__(self, kind: object, error: object, traceback: object) -> None:
        await self._exchange.__aexit__(kind, error, traceback)


class Answer:
    """A response, without the secrets that it echoes."""

    def __init__(self, response: Response, known: dict[str, str]) -> None:
        self.status = response.status
        self.is_redirect = response.is_redirect
        self._response = response
        self._forms = {
            form: placeholder(name).encode()
            for name, value in known.items()
            for form in _forms(value)
        }
        self._body = self.scrubber()
        self.headers = {
            self._scrubbed(name.encode()).decode(): self._scrubbed(value.encode()).decode()
            for name, value in response.headers.items()
        }

    def scrubber(self) -> "Scrubber":
        """For text that is made from the body, and so may spell a secret that the body did not."""
        return Scrubber(self._forms)

    async def read(self) -> bytes:
        """The next piece of the body; empty at the end."""
        while True:
            piece = await self._response.read()
            if (clean := self._body.feed(piece, is_last=not piece)) or not piece:
                return clean

    async def read_all(self, max_bytes: int) -> bytes:
        return self._scrubbed(await self._response.read_all(max_bytes))

    def _scrubbed(self, data: bytes) -> bytes:
        return self.scrubber().feed(data, is_last=True)


class Scrubber:
    """Replaces each of `forms` in a stream, however that is cut into pieces."""

    def __init__(self, forms: dict[bytes, bytes]) -> None:
        self._forms = forms
        self._longest = max([len(form) for form in forms] + [1])
        self._held = b""

    def feed(self, piece: bytes, is_last: bool) -> bytes:
        data = self._held + piece
        settled = len(data) if is_last else len(data) - self._longest + 1
        present = [form for form in self._forms if form in data]
        clean, done = [], 0
        while present:
            at, _, form = min([(data.find(form, done), -len(form), form) for form in present])
            if at < 0:
                present.remove(form)
            elif at < settled:
                clean += [data[done:at], self._forms[form]]
                done = at + len(form)
            else:
                break
        end = max(done, settled)
        self._held = data[end:]
        return b"".join(clean + [data[done:end]])


def readable(url: Url) -> str:
    """The address, with its placeholders as they were written."""
    first, *rest = str(url).split(_URL_MARKS[0])
    return _MARKS[0].join([first] + [each.replace(_URL_MARKS[1], _MARKS[1], 1) for each in rest])


def _filled(text: str, marks: tuple[str, str], value_of: Callable[[str], str]) -> str:
    if text.count(marks[0]) > MAX_PLACEHOLDERS:
        raise Failure("bad_request", f"A text holds at most {MAX_PLACEHOLDERS} secrets.")
    filled, *rest = text.split(marks[0])
    for each in rest:
        name, end, after = each.partition(marks[1])
        if not end or not is_name(name):
            raise Failure("bad_request", f"A secret is written {placeholder('NAME')}.")
        filled += value_of(name) + after
    return filled


def _encoding(headers: dict[str, str]) -> Callable[[str], str]:
    """How a value is written in a body of this type."""
    kind = "".join([value for name, value in headers.items() if name.lower() == "content-type"])
    return _in_json if "json" in kind.lower() else escaped if "urlencoded" in kind.lower() else str


def _in_json(value: str) -> str:
    return json.dumps(value)[1:-1]


def _in_ascii_json(value: str) -> str:
    return "".join([c if c < "\x80" else f"\\u{ord(c):04x}" for c in _in_json(value)])


def _forms(value: str) -> set[bytes]:
    """The ways in which servers commonly write a value back."""
    in_url = escaped(value)
    first, *escapes = in_url.split("%")
    in_html = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    texts = [value, value.lower(), in_html, in_html.replace('"', "&quot;").replace("'", "&#x27;")]
    texts += [in_url, in_url.replace("%20", "+"), in_url.replace("%2F", "/"), escaped(in_url)]
    texts.append("%".join([first] + [each[:2].lower() + each[2:] for each in escapes]))
    for in_json in (_in_json(value), _in_ascii_json(value)):
        texts += [in_json, in_json.replace("/", "\\/")]
    forms = {text.encode() for text in texts}
    for shift in range(3):  # Base64 depends on where in its text the value starts.
        data = bytes(shift) + value.encode()
        core = binascii.b2a_base64(data)[4 if shift else 0 : len(data) // 3 * 4]
        if len(core) >= _MIN_BASE64_BYTES:
            forms.add(core)
    return forms
