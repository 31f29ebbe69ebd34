"""A request that a model or an app wrote: the one place where {{secret:NAME}} is filled in.

In the answer, each secret that the host may know becomes its placeholder again. So a redirect's
address holds none, and whoever follows it comes through here, and its check of the host, anew.
"""

from typing import TYPE_CHECKING, Callable

from system import jsontext
from system.errors import Failure
from system.net.answer import Answer
from system.net.redirects import MAX_REDIRECTS
from system.net.scrubber import in_json
from system.net.url import Url, escaped
from system.secrets import is_name, placeholder

if TYPE_CHECKING:
    from system.net.client import Exchange, HttpClient
    from system.secrets import Secrets

MAX_PLACEHOLDERS = 16  # In one address, header or body.
_MARKS = ("{{secret:", "}}")
_URL_MARKS = ("%7B%7Bsecret:", "%7D%7D")


class SecretRequest:
    """Use as `async with SecretRequest(...) as answer`. Making one checks it, and sends nothing.

    A GET or a HEAD follows redirects within its site, which is what a person allowed. `url` is
    then where it ended, and `moved_to` where a redirect leads that it did not follow.
    """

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
        def exchange(url: Url) -> Exchange:
            def fill(text: str, encode: Callable[[str], str], marks: tuple[str, str]) -> str:
                if not may_use_secrets and marks[0] in text:
                    raise Failure("forbidden", "Only the owner's requests may use a secret.")
                return _filled(text, marks, lambda name: encode(secrets.value_for(name, url)))

            filled = Url(url.scheme, url.host, url.port, fill(url.path, escaped, _URL_MARKS))
            data = None if body is None else fill(body, _encoding(headers), _MARKS).encode()
            sent = {name: fill(value, str, _MARKS) for name, value in headers.items()}
            return http.request(method, filled, sent, data, timeout_ms)

        self.url = url
        self.moved_to: Url | None = None
        self._follows = method in ("GET", "HEAD")
        self._known = secrets.known_to(url.host)
        self._exchange_for = exchange
        self._exchange = exchange(url)

    async def __aenter__(self) -> Answer:
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._exchange.__aenter__()
            try:
                answer = Answer(response, self._known)
                if not (self._follows and response.is_redirect):
                    return answer
                url, target = self.url, self.url.join(answer.headers["location"])
                is_exposed = (url.scheme, target.scheme) == ("https", "http")
                if target.authority != url.authority or is_exposed:
                    self.moved_to = target
                    return answer
            except BaseException:
                await self.__aexit__(None, None, None)
                raise
            await self.__aexit__(None, None, None)
            self.url, self._exchange = target, self._exchange_for(target)
        raise Failure("redirect_loop", f"It redirected more than {MAX_REDIRECTS} times.")

    async def __aexit__(self, kind: object, error: object, traceback: object) -> None:
        await self._exchange.__aexit__(kind, error, traceback)


def as_json(value: object, headers: dict[str, str]) -> str:
    """The body that holds it. `headers`, whose names are in lower case, gains its type."""
    headers.setdefault("content-type", "application/json")
    return jsontext.dumps(value)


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
    return in_json if "json" in kind.lower() else escaped if "urlencoded" in kind.lower() else str
