"""Runs a call that blocks on a thread of its own, so that the event loop goes on.

FatFs and the video driver keep buffers on the stack, so the board gives each thread 16 KB.
"""

import _thread
import asyncio
from typing import TYPE_CHECKING, Callable, TypeVar

if TYPE_CHECKING:
    Result = TypeVar("Result")

_POLL_MS = 5


async def run(function: Callable[..., Result], *arguments: object) -> Result:
    """A thread cannot be stopped, so a cancellation takes effect once the call has returned."""
    results: list[Result] = []
    failures: list[BaseException] = []

    def work() -> None:
        try:
            results.append(function(*arguments))
        except Exception as error:
            failures.append(error)

    _thread.start_new_thread(work, ())
    cancellation = None
    while not (results or failures):
        try:
            await asyncio.sleep_ms(_POLL_MS)
        except asyncio.CancelledError as error:
            cancellation = error
    if cancellation or failures:
        raise cancellation or failures[0]
    return results[0]
