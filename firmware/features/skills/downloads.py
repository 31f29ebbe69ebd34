"""How skills and the registry's answers are fetched, and what a refusal is turned into."""

import io
from typing import IO, TYPE_CHECKING, Awaitable, Callable, TypeVar

from firmware.features.skills import archive
from system import files, jsontext, text
from system.card import SKILLS, draft_for
from system.errors import Failure
from system.net import NetError, parse_url, redirects
from system.net.client import TIMEOUT_MS

if TYPE_CHECKING:
    from system.card import Card
    from system.net import HttpClient, Url
    from system.net.response import Response

    Body = TypeVar("Body")

MAX_JSON_BYTES = 256 * 1024
MAX_HELD_BYTES = 256 * 1024  # More waits on the card.
LONG_MS = 300_000
_MAX_REFUSAL_BYTES = 8192


class Spool:
    """A download, for the length of a `with`: in memory, or on the card once it is large."""

    def __init__(self, card: Card) -> None:
        self.kind = ""
        self._card = card
        self._file: IO[bytes] = io.BytesIO()
        self._path = ""

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self._path:
            try:
                self._file.close()
                files.remove(self._path)
            except OSError:
                pass  # The card has gone. No listing shows a draft.
            self._card.__exit__(kind, error, trace)

    async def take(self, response: Response) -> None:
        self.kind, size = _kind(response), 0
        while piece := await response.read():
            size += len(piece)
            if size > archive.MAX_BYTES:
                raise Failure("too_large", f"the download is over {archive.MAX_BYTES} bytes.")
            if size > MAX_HELD_BYTES and not self._path:
                self._move_to_card()
            self._file.write(piece)

    def rewound(self) -> IO[bytes]:
        self._file.seek(0)
        return self._file

    def _move_to_card(self) -> None:
        if self._card.check() != "ready":
            raise archive.needs_card(f"the download is over {MAX_HELD_BYTES} bytes")
        held = self.rewound().read()
        self._card.__enter__()
        self._path = draft_for(SKILLS + "/")
        files.make_folders(SKILLS)
        self._file = open(self._path, "w+b")  # noqa: SIM115
        self._file.write(held)


async def get(
    http: HttpClient, address: str, max_bytes: int, origins: tuple[str, ...] = ()
) -> bytes:
    return await follow(http, address, lambda response: response.read_all(max_bytes), origins)


async def follow(
    http: HttpClient,
    address: str,
    take: Callable[[Response], Awaitable[Body]],
    origins: tuple[str, ...] = (),
    timeout_ms: int = TIMEOUT_MS,
) -> Body:
    """What `take` makes of it. With `origins`, no other site is asked, even by a redirect."""

    def check(url: Url) -> None:
        if origins and url.origin not in origins:
            raise Failure("bad_source", f"it leads to {url.origin}, not the registry or GitHub.")

    def check_step(source: Url, target: Url) -> None:
        redirects.only_to_https(source, target)
        check(target)

    async def read(response: Response, url: Url) -> Body:
        if response.status == 200:
            return await take(response)
        try:
            body = await response.read_all(_MAX_REFUSAL_BYTES)
        except NetError:  # The status says enough.
            body = b""
        raise _refusal(url.authority, response.status, _kind(response), body)

    check(first := parse_url(address))
    return await redirects.fetch(http, first, read, on_redirect=check_step, timeout_ms=timeout_ms)


def parsed(data: bytes) -> object:
    """None if it is not JSON."""
    try:
        value: object = jsontext.loads(data)
    except ValueError:
        return None
    return value


def member(record: object, key: str) -> object:
    return record.get(key) if isinstance(record, dict) else None


def field(record: object, key: str, max_bytes: int = 300) -> str:
    value = member(record, key)
    return text.one_line(value, max_bytes) if isinstance(value, str) else ""


def _kind(response: Response) -> str:
    return response.headers.get("content-type", "").partition(";")[0].lower()


def _refusal(site: str, status: int, kind: str, body: bytes) -> Failure:
    answer = parsed(body)
    matches = member(answer, "matches")
    if member(answer, "code") == "AMBIGUOUS_SKILL_SLUG" and isinstance(matches, list):
        slugs = text.one_line(", ".join([field(match, "ref") for match in matches]), 600)
        return Failure("ambiguous", f"several skills have that name ({slugs}). Ask the user which.")
    try:
        reason = text.one_line(body.decode(), 300) if kind == "text/plain" else ""
    except UnicodeError:
        reason = ""
    reason = reason or field(answer, "message")
    return Failure(f"http_{status}", f"{site} did not send it" + (f": {reason}" if reason else "."))
