"""A TLS handshake's steps, on a thread. drivers/handshake lets the event loop run meanwhile."""

import asyncio
from typing import TYPE_CHECKING, Callable, TypeVar

from system import background

if TYPE_CHECKING:
    Result = TypeVar("Result")

_turn = asyncio.Lock()  # One at a time: each takes a stack, and a server's all use its one key.


async def step(read_or_write: Callable[..., Result], argument: object) -> Result:
    """Nothing else may use or close the socket until this returns."""
    async with _turn:
        return await background.run(read_or_write, argument)
