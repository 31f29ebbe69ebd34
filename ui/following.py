"""Keeps a page in step with what it shows."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable

from system import files
from system.errors import Failure, explain

if TYPE_CHECKING:
    from ui.page import Page


def follow(
    page: Page, is_shown: Callable[[str], bool], draw: Callable[[], Awaitable[object]]
) -> Callable[[], None]:
    """As `redrawing`, and also after each change to such a file."""
    redraw = redrawing(page, draw)
    page.on_close(files.watch(lambda path, only_grew: redraw() if is_shown(path) else None))
    return redraw


def redrawing(page: Page, draw: Callable[[], Awaitable[object]]) -> Callable[[], None]:
    """Draws now. Returns the way to ask for one more, which waits for the one in hand."""
    stale = asyncio.Event()

    async def keep_up() -> None:
        while page.is_open:
            await stale.wait()
            stale.clear()
            await complaining(page, draw)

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
