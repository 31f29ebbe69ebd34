"""Sums up the turns that no longer fit in the model's context."""

import asyncio
from typing import TYPE_CHECKING, Iterable

from agent import history
from agent.providers.errors import ModelError
from agent.turn import Narrator
from system import log, text

if TYPE_CHECKING:
    from agent.providers.model import Model
    from agent.providers.route import Route
    from agent.turn import Turn
    from memory.conversation import Conversation
    from memory.messages import Message

MAX_SUMMARY_BYTES = 2000
PHASE = "Summarising earlier messages"
_MAX_EXCERPT_BYTES = {"user": 600, "assistant": 400, "tool": 160, "context": 160}
_REQUEST = (
    "Summarise this conversation in at most 150 words, for an assistant that will continue it. "
    "Keep names, facts about the user, decisions, what was done with tools and what is left to do. "
    "Reply with the summary alone."
)


class _Quiet(Narrator):
    """A narrator that shows no text, as the summary is not a reply."""

    def text(self, piece: str) -> None:
        self.progress()

    def progress(self) -> None:
        self._turn.enter(PHASE)


async def summarise(model: Model, route: Route, turn: Turn, end: int, room_bytes: int) -> str:
    """Covers the last summary and the messages up to `end`, within a prompt of `room_bytes`."""
    turn.enter(PHASE)
    earlier = await history.summary(turn.conversation)
    excerpts = await _excerpts(turn.conversation.messages_before(end), room_bytes // 2)
    max_bytes = min(MAX_SUMMARY_BYTES, room_bytes // 4)
    prompt = model.prompt(_REQUEST, [], route.service)
    prompt.append({"role": "user", "content": "\n".join([earlier] + excerpts).strip() or "(empty)"})
    try:
        summary = (await route.complete(prompt, _Quiet(turn))).message["content"].strip()
    except ModelError as error:
        if route.can_recover(error):  # The summary can wait until this service is back.
            raise
        log.warning(f"The model wrote no summary ({error.code}); keeping excerpts instead")
        summary = ""
    return text.clip(summary, max_bytes) or _latest(earlier, excerpts, max_bytes)


async def excerpted(conversation: Conversation, end: int, room_bytes: int) -> str:
    """What stands in for a summary of the same messages, with no model asked."""
    max_bytes = min(MAX_SUMMARY_BYTES, room_bytes // 4)
    excerpts = await _excerpts(conversation.messages_before(end), MAX_SUMMARY_BYTES)
    return _latest(await history.summary(conversation), excerpts, max_bytes)


async def _excerpts(newest_first: Iterable[Message], max_bytes: int) -> list[str]:
    excerpts: list[str] = []
    for turn in history.turns(newest_first, is_backward=True):
        for message in reversed(await history.corrected(turn)):
            excerpt = _excerpt(message)
            max_bytes -= len(excerpt.encode()) + 1
            if max_bytes < 0:
                return excerpts
            excerpts.insert(0, excerpt)
            await asyncio.sleep_ms(0)
    return excerpts


def _excerpt(message: Message) -> str:
    calls = [f"[{call['name']} {call['arguments']}]" for call in message.get("tool_calls", ())]
    said = " ".join([message.get("content", "")] + calls)
    return message["role"] + ": " + text.one_line(said, _MAX_EXCERPT_BYTES[message["role"]])


def _latest(earlier: str, excerpts: list[str], max_bytes: int) -> str:
    """The start of the last summary, and as many of the newest excerpts as fit after it."""
    kept = [text.clip(earlier, max_bytes // 2)]
    room = max_bytes - len(kept[0].encode())
    for excerpt in reversed(excerpts):
        if room < 40:
            break
        kept.insert(1, text.clip(excerpt, room - 1))
        room -= len(kept[1].encode()) + 1
    return "\n".join(kept).strip()
