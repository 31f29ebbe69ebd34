"""Runs a call that blocks on a thread of its own, so that the event loop goes on."""

import _thread
import asyncio
import sys
from typing import TYPE_CHECKING, Callable, TypeVar

if TYPE_CHECKING:
    Result = TypeVar("Result")

# FatFs and the video driver keep buffers on the stack. A 64-bit host needs far more for the same.
_STACK_BYTES = (64 if sys.maxsize >> 32 else 16) * 1024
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

    usual_bytes = _thread.stack_size(_STACK_BYTES)
    try:
        _thread.start_new_thread(work, ())
    finally:
        _thread.stack_size(usual_bytes)
    cancellation = None
    while not (results or failures):
        try:
            await asyncio.sleep_ms(_POLL_MS)
        except asyncio.CancelledError as error:
            cancellation = error
    if cancellation or failures:
        raise cancellation or failures[0]
    return results[0]
