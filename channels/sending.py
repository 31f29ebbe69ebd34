"""Gets a message through a service that sometimes fails."""

import asyncio
from typing import Awaitable, Callable

from channels.channel import ChannelError
from system.net import NetError

RETRY_PAUSES_S = (1, 4)
LONGEST_PAUSE_S = 60


async def with_retries(send: Callable[[], Awaitable[object]]) -> None:
    for pause_s in RETRY_PAUSES_S:
        try:
            await send()
            return
        except NetError:
            await asyncio.sleep(pause_s)  # It may have arrived, but twice is better than never.
        except ChannelError as error:
            if error.retry_after_s is None or error.retry_after_s > LONGEST_PAUSE_S:
                raise
            await asyncio.sleep(error.retry_after_s)
    await send()
