"""Takes an address that was typed into a chat out of what the device has stored of that chat."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.calendar import address
from system import keylike, log
from system.text import ELLIPSIS

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.calendar.address import Access
    from memory.conversation import Conversation
    from tools_registry.audit import Audit

_MIN_CHARS = 8  # A shorter word could be part of anything.
_RECORDS_WORDS = "assistant tool_calls tool_call_id arguments password calendar is_error receipts"


async def remove(given: str, access: Access, turn: Turn, audit: Audit) -> None:
    """At once, and again when the turn has ended, as the model may repeat it."""

    async def after_turn() -> None:
        await turn.ended.wait()
        _blank(turn.conversation, words)

    def reword(tool: str, summary: str) -> str:  # It may have been tried as a web page first.
        return summary.replace(path, "/" + keylike.MASK) if path in words else summary

    if address.is_file(access["url"]):
        return
    path = "/" + access["url"].split("://", 1)[1].partition("/")[2]
    words = [given.strip(), path, access["password"]]
    words = [word for word in words if len(word) >= _MIN_CHARS and word not in _RECORDS_WORDS]
    if not turn.is_detached:
        _blank(turn.conversation, words)
        asyncio.create_task(after_turn())
        await audit.reword(reword)


def _blank(conversation: Conversation, words: list[str]) -> None:
    try:
        title = conversation.title
        for word in words:
            if '"' not in word and "\\" not in word:
                conversation.overwrite(word, keylike.MASK if len(word) >= 16 else "*" * len(word))
            start, mark, rest = title.partition(word[:_MIN_CHARS])
            if mark and (word.startswith(mark + rest.rstrip(ELLIPSIS)) or word in title):
                title = start + keylike.MASK + rest[len(word) - _MIN_CHARS :]
        if title != conversation.title:
            conversation.update(title=title)
    except OSError as error:
        log.warning(f"a calendar's address stays in its chat: {error}")
