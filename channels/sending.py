"""Gets a long text through a service that takes short ones, and sometimes fails."""

import asyncio
from typing import Awaitable, Callable, Iterator

from channels.channel import ChannelError
from system import text
from system.net import NetError

RETRY_PAUSES_S = (1, 4)
LONGEST_PAUSE_S = 60


def pieces(whole: str, max_bytes: int) -> Iterator[str]:
    """Joined, they give `whole` again. Each ends at a paragraph, line or word if one is near."""
    data = whole.encode()
    start = 0
    while start < len(data):
        end = text.boundary(data, start + max_bytes)
        if end < len(data):
            for gap in (b"\n\n", b"\n", b" "):
                found = data.rfind(gap, start + max_bytes // 2, end)
                if found >= 0:
                    end = found + len(gap)
                    break
        yield data[start:end].decode()
        start = end


async def with_retries(send: Callable[..., Awaitable[object]], *arguments: object) -> None:
    for pause_s in RETRY_PAUSES_S:
        try:
            await send(*arguments)
            return
        except NetError:
            await asyncio.sleep(pause_s)  # It may have arrived, but twice is better than never.
        except ChannelError as error:
            if error.retry_after_s is None or error.retry_after_s > LONGEST_PAUSE_S:
                raise
            await asyncio.sleep(error.retry_after_s)
    await send(*arguments)
