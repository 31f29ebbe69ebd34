"""Streams a calendar from its server or its file."""

import binascii
import os
from typing import IO, TYPE_CHECKING, Awaitable, Callable

from firmware.features.calendar import address
from system import charsets, files
from system.card import ROOT
from system.errors import Failure
from system.net import NetError, parse_url, redirects

if TYPE_CHECKING:
    from firmware.features.calendar.address import Access
    from system.card import Card
    from system.net import HttpClient, Url
    from system.net.response import Response

    Sink = Callable[[bytes], Awaitable[None]]  # It gets UTF-8 in pieces, and then an empty one.

MAX_BYTES = 32 * 1024 * 1024
_PIECE_BYTES = 2048
_LOGIN = "Check the user name and the password."
_GONE = "Its address may have changed. Add it again with the new one."
_ADVICE = {401: _LOGIN, 403: _LOGIN, 404: _GONE, 410: _GONE}


class Sources:
    def __init__(self, http: HttpClient, card: Card) -> None:
        self._http = http
        self._card = card

    async def read(self, access: Access, tag: str, sink: Sink) -> str | None:
        """Gives the tag of this version, or None, and nothing to `sink`, if it is still `tag`."""
        given = access["url"]
        if given.startswith(ROOT):
            with self._card:
                return await _read_file(given, tag, sink)
        if address.is_file(given):
            return await _read_file(given, tag, sink)
        url = parse_url(address.over_http(given))
        try:
            return await self._download(url, access, tag, sink)
        except NetError as error:
            if not (error.code == "connect" and url.is_local and given.startswith("webcal:")):
                raise
        # webcal names no protocol, and a server at home seldom has a certificate.
        plain = "http" + given[len("webcal") :]
        found = await self._download(parse_url(plain), access, tag, sink)
        access["url"] = plain
        return found

    def is_within_reach(self, access: Access) -> bool:
        """Whether to try it unasked. A file may be gone for good, and its events stay."""
        url = access["url"]
        if not address.is_file(url):
            return self._http.is_online()
        return (self._card.state == "ready" or not url.startswith(ROOT)) and files.exists(url)

    async def _download(self, first: Url, access: Access, tag: str, sink: Sink) -> str | None:
        def headers(url: Url) -> dict[str, str]:
            sent = {"Accept": "text/calendar, */*;q=0.5"}
            if tag:
                sent["If-None-Match"] = tag
            is_own = url.origin in (first.origin, "https://" + first.authority)
            if is_own and (access["user"] or access["password"]):
                login = binascii.b2a_base64(f"{access['user']}:{access['password']}".encode())
                sent["Authorization"] = "Basic " + login.decode().strip()
            return sent

        def read(response: Response, url: Url) -> Awaitable[str | None]:
            return _receive(response, url, tag, sink)

        return await redirects.fetch(self._http, first, read, on_redirect=_check, headers=headers)


def _check(source: Url, target: Url) -> None:
    """Many calendars are published over plain HTTP, so a redirect may stay on it."""
    is_exposed = (source.scheme, target.scheme) == ("https", "http")
    if is_exposed or (target.is_local and not source.is_local):
        raise Failure("redirect", f"{source.authority} redirects to an unsafe address.")


async def _receive(response: Response, url: Url, tag: str, sink: Sink) -> str | None:
    status, headers = response.status, response.headers
    if status == 304 and tag:
        return None
    if status != 200:
        advice = _ADVICE.get(status, "Try again later.")
        raise Failure(f"http_{status}", f"{url.authority} answered with status {status}.", advice)

    async def read() -> bytes:
        response.deadline.restart(response.deadline.duration_ms)  # A large one takes minutes.
        return await response.read(_PIECE_BYTES)

    source: Callable[[], Awaitable[bytes]] = read
    if headers.get("content-encoding", "").lower() in ("gzip", "deflate"):
        from system.net.inflater import Inflater

        source = Inflater(read).read
    await _copy(source, headers.get("content-type", ""), sink)
    return headers.get("etag", "")[:200]


async def _read_file(path: str, tag: str, sink: Sink) -> str | None:
    if not files.exists(path) or files.is_folder(path):
        raise Failure("not_found", f"There is no file {path}.")
    status = os.stat(path)
    found = f"{status[6]} {status[8]}" if path.startswith(ROOT) else ""  # The flash has no times.
    if found and found == tag:
        return None
    file: IO[bytes]

    async def read() -> bytes:
        return file.read(_PIECE_BYTES)

    with open(path, "rb") as file:
        await _copy(read, "", sink)
    return found


async def _copy(read: Callable[[], Awaitable[bytes]], content_type: str, sink: Sink) -> None:
    piece, size = await read(), 0
    # UTF-8 goes as it is, since a folded line may split one of its characters.
    is_other = piece[:1] in (b"\xff", b"\xfe") or not (
        "charset" not in content_type.lower() or "utf" in content_type.lower()
    )
    decoder = charsets.decoder_for(content_type, piece) if is_other else None
    while piece:
        size += len(piece)
        if size > MAX_BYTES:
            raise Failure("too_large", f"The calendar is over {MAX_BYTES >> 20} MB.")
        if decoded := decoder.feed(piece, False) if decoder else piece:
            await sink(decoded)
        piece = await read()
    await sink(b"")
