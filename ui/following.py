"""Keeps a page in step with the files that it shows."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable

from system import files
from system.errors import Failure, explain

if TYPE_CHECKING:
    from ui.page import Page


def follow(
    page: Page, is_shown: Callable[[str], bool], draw: Callable[[], Awaitable[object]]
) -> Callable[[], None]:
    """Draws now, and after each change to such a file. Returns the way to ask for one more."""
    stale = asyncio.Event()

    async def keep_up() -> None:
        while page.is_open:
            await stale.wait()
            stale.clear()
            await complaining(page, draw)

    page.on_close(files.watch(lambda path, only_grew: stale.set() if is_shown(path) else None))
    stale.set()
    page.spawn(keep_up)
    return stale.set


async def complaining(page: Page, job: Callable[[], Awaitable[object]]) -> None:
    """Runs the job, and shows why if it is refused."""
    try:
        await job()
    except (Failure, OSError) as error:
        message = explain(error).message
        page.complain(message[:1].upper() + message[1:])
