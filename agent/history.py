"""A conversation as the model may see it: without what the owner has since taken back."""

import binascii
from typing import TYPE_CHECKING, Callable, Iterable, Iterator, cast

from memory.search.forgotten import FORGOTTEN, hashes
from memory.statements import sentences
from system import jsontext
from system.pacing import Pacer
from system.text import lower

if TYPE_CHECKING:
    from memory.conversation import Conversation
    from memory.messages import Message

TAKEN_BACK = "[since corrected or deleted by the user]"
_MAX_MESSAGES = 64  # Held at once. A longer turn goes in parts.
_MAX_CHECKED = 1024
# Each turn's sentences to leave out, by its checksum: every request reads the same turns again.
_checked: dict[int, tuple[str, ...]] = {}


def turns(messages: Iterable[Message], is_backward: bool = False) -> Iterator[list[Message]]:
    """The messages, a turn at a time, with each turn's own in the order of time."""
    turn: list[Message] = []
    for message in messages:
        opener = turn[0] if is_backward and turn else message
        if turn and (opener["role"] == "user" or len(turn) == _MAX_MESSAGES or not FORGOTTEN.mark):
            yield turn
            turn = []
        turn.insert(0 if is_backward else len(turn), message)
    if turn:
        yield turn


async def corrected(turn: list[Message]) -> list[Message]:
    mark = turn[0].get("mark", "")
    if mark == FORGOTTEN.mark:
        return turn
    key = binascii.crc32((mark + FORGOTTEN.mark).encode())
    for message in turn:
        for said in [message.get("content") or ""] + _arguments(message):
            key = binascii.crc32(said.encode(), key)
    hidden = _checked.get(key)
    if hidden is None:
        hidden = await _hidden(turn, FORGOTTEN.count_at(mark))
        if len(_checked) == _MAX_CHECKED:
            _checked.clear()
        _checked[key] = hidden

    def blank(text: str) -> str:
        return "".join([_blanked(each) if each in hidden else each for each in sentences(text)])

    for message in turn:
        message.pop("origin", None)  # So its sealed reasoning, which cannot be edited, stays out.
    return [_mapped(message, blank) for message in turn] if hidden else turn


async def summary(conversation: Conversation) -> str:
    if not conversation.summary:
        return ""
    mark = "".join(conversation.listed("summary_mark"))
    message: Message = {"role": "context", "content": conversation.summary, "mark": mark}
    return (await corrected([message]))[0]["content"]


async def _hidden(turn: list[Message], first: int) -> tuple[str, ...]:
    """Where a turn says a fact, its other sentences with that name or number are about it too."""
    said: set[str] = set()
    telling: set[int] = set()
    pacer = Pacer()

    def gather(text: str) -> str:
        said.update(sentences(text))
        return text

    for message in turn:
        _mapped(message, gather)
        await pacer.rest()
    hidden = set()
    for sentence in said:
        for number in FORGOTTEN.matches(sentence, first=first):
            hidden.add(sentence)
            telling.update(_names(sentence).intersection(FORGOTTEN.fact(number)[1]))
        await pacer.rest()
    for sentence in said if telling else ():
        if telling & hashes(sentence):
            hidden.add(sentence)
        await pacer.rest()
    return tuple(hidden)


def _names(sentence: str) -> set[int]:
    """The terms of its numbers, and of its words with a capital, apart from the first."""
    later = sentence.lstrip("- ").split()[1:]
    return hashes(" ".join([word for word in later if word[0].isdigit() or word != lower(word)]))


def _blanked(sentence: str) -> str:
    return TAKEN_BACK + sentence[len(sentence.rstrip()) :]


def _arguments(message: Message) -> list[str]:
    return [call["arguments"] for call in message.get("tool_calls") or ()]


def _mapped(message: Message, change: Callable[[str], str]) -> Message:
    """A copy, with each of its texts changed. What was JSON stays so."""
    copy = cast("Message", dict(message))
    content = message.get("content") or ""
    copy["content"] = _in_json(content, change) if message["role"] == "tool" else change(content)
    if calls := message.get("tool_calls"):
        copy["tool_calls"] = [
            call | {"arguments": _in_json(call["arguments"], change)} for call in calls
        ]
    return copy


def _in_json(text: str, change: Callable[[str], str]) -> str:
    try:
        value = jsontext.loads(text)
    except ValueError:
        return change(text)
    changed = _in_value(value, change)
    return text if changed == value else jsontext.dumps(changed)


def _in_value(value: object, change: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {key: _in_value(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [_in_value(each, change) for each in value]
    return change(value) if isinstance(value, str) else value
