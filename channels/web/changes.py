"""Tells a page that the files it shows have changed, by a request that waits until they do."""

import asyncio
import random
from typing import TYPE_CHECKING, Callable

from system import files, waiting

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest

MAX_WAIT_MS = 30_000
_LOOK_MS = 250  # No event says that the browser has left, or that its socket is needed.


class Changes:
    """Counts the changes to some files. `wait` is a route, whose `seen` is its last answer."""

    def __init__(self, is_shown: Callable[[str], bool]) -> None:
        self._is_shown = is_shown
        self._revision = random.getrandbits(24)  # So that a restart counts as a change.
        self._changed = asyncio.Event()
        files.watch(self._notice)

    async def wait(self, request: HttpRequest) -> object:
        client = request.stream
        client.is_open_ended = True
        for _ in range(MAX_WAIT_MS // _LOOK_MS):
            is_news = request.args.get("seen") != str(self._revision)
            if is_news or client.is_asked_to_leave or client.has_left():
                break
            self._changed.clear()
            await waiting.wait(self._changed, _LOOK_MS)
        return {"revision": self._revision}

    def _notice(self, path: str, only_grew: bool) -> None:
        if self._is_shown(path):
            self._revision += 1
            self._changed.set()
