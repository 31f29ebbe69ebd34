"""A reply, while it streams in and once it is whole."""

import binascii
import json
import os
from typing import TYPE_CHECKING, Callable, Protocol

from agent.providers.errors import ModelError
from agent.providers.stencil import Stencil, trace

if TYPE_CHECKING:
    from memory.messages import Message, ToolCall
    from system.shapes import JsonIn

    class ReplyListener(Protocol):
        def text(self, piece: str) -> None:
            """More of the answer."""

        def progress(self) -> None:
            """Reasoning or tool arguments arrived."""

        def waiting(self, seconds_left: int, reason: str) -> None:
            """Once a second before a retry."""

        def restart(self) -> None:
            """The text so far is void: a retry follows."""


MAX_REPLY_BYTES = 200_000  # Several times the output cap, for servers that ignore it.
MAX_TOOL_CALLS = 64
PART_BYTES = 200  # What each block or field counts as, even when empty.
_LOOSE_PIECES = 128


class Reply:
    """A whole reply. `finish` is stop, length or filtered. Unknown counts are 0."""

    def __init__(
        self, message: Message, finish: str, prompt_tokens: int, completion_tokens: int
    ) -> None:
        self.message = message
        self.finish = finish
        self.prompt_tokens = prompt_tokens
        self.completion_tokens = completion_tokens
        self.request_bytes = 0  # Of the body that it answers.


class StreamError(Exception):
    """The service reported an error after status 200. Its argument is the event."""


class Rope:
    """Text that grows by the token, in linear time and without an object for each token."""

    def __init__(self) -> None:
        self._joined: list[str] = []
        self._loose: list[str] = []

    def append(self, piece: str) -> None:
        self._loose.append(piece)
        if len(self._loose) >= _LOOSE_PIECES:
            self._joined.append("".join(self._loose))
            self._loose = []

    def last(self) -> str:
        """Its end, at least as far back as the last piece."""
        return (self._loose or self._joined or [""])[-1]

    def is_only(self, piece: str) -> bool:
        return not self._joined and self._loose == [piece]

    def text(self) -> str:
        return "".join(self._joined + self._loose)


class DraftCall:
    def __init__(self) -> None:
        self.id = ""
        self.name = ""
        self.arguments = Rope()
        self.opaque: JsonIn = {}


class Draft:
    """A reply in the making. Each dialect says how to read an event."""

    def __init__(self) -> None:
        self.finish = ""  # Empty until the service says why it stopped.
        self.is_ended = False
        self.size = 0  # Bytes held, as they will be stored; it grows with every sign of progress.
        self.prompt_tokens = 0
        self.completion_tokens = 0
        self.calls: list[DraftCall] = []
        self._text = Rope()
        self.unshown: list[str] = []
        self._last_piece: tuple[str, str, Callable[[str], None]] | None = None
        self._stencil: Stencil | None = None

    def take_event(self, data: bytes) -> None:
        stencil = self._stencil
        if stencil and (piece := stencil.read(data)) is not None:
            stencil.sink(piece)
            self.size += weight(piece)
            return
        self._stencil = self._last_piece = None
        size = self.size
        self.parse_event(data)
        last = self._last_piece
        if last and self.size - size == weight(last[1]):  # The event added only that piece.
            self._stencil = trace(data, last[0], last[1], last[2])

    def parse_event(self, data: bytes) -> None:
        raise NotImplementedError

    def take_whole(self, data: bytes) -> None:
        """For a server that answers in one piece although it was asked to stream."""
        raise NotImplementedError

    def opaque(self) -> JsonIn:
        """What the service wants back with this message."""
        raise NotImplementedError

    def add_piece(self, field: str, piece: str, sink: Callable[[str], None]) -> None:
        """Gives `sink` the text that the event held under the key `field`."""
        if piece:
            sink(piece)
            self.size += weight(piece)
            self._last_piece = field, piece, sink

    def new_call(self) -> DraftCall:
        if len(self.calls) >= MAX_TOOL_CALLS:
            raise _runaway(f"more than {MAX_TOOL_CALLS} tool calls")
        self.calls.append(DraftCall())
        self.size += PART_BYTES
        return self.calls[-1]

    def new_text(self) -> str:
        """The text that has come since this was last called."""
        if self.size > MAX_REPLY_BYTES:
            raise _runaway(f"more than {MAX_REPLY_BYTES} bytes")
        text = "".join(self.unshown)
        self.unshown.clear()
        if text:
            self._text.append(text)
        return text

    def reply(self, origin: str) -> Reply:
        message: Message = {
            "role": "assistant",
            "content": self._text.text(),
            "origin": origin,
        }
        if opaque := self.opaque():
            message["opaque"] = opaque
        # An id that was announced, and never filled.
        self.calls = [call for call in self.calls if call.name or call.arguments.last()]
        if self.calls and self.finish == "stop":  # Otherwise the last call may be cut short.
            message["tool_calls"] = self._stored_calls()
        elif self.calls and self.finish == "length":
            message["cut_call"] = self.calls[-1].name
        return Reply(message, self.finish, self.prompt_tokens, self.completion_tokens)

    def _stored_calls(self) -> list[ToolCall]:
        stored: list[ToolCall] = []
        for call in self.calls:
            if not call.id or any(call.id == other["id"] for other in stored):
                call.id = "call_" + binascii.hexlify(os.urandom(8)).decode()
            arguments = call.arguments.text()
            arguments = arguments if arguments.strip() else "{}"
            stored.append({"id": call.id, "name": call.name, "arguments": arguments})
            if call.opaque:
                stored[-1]["opaque"] = call.opaque
        return stored


def string(value: object) -> str:
    """Null counts as empty. Anything else that is not text makes the event malformed."""
    if value is None:
        return ""
    if not isinstance(value, str):
        raise TypeError
    return value


def weight(text: str) -> int:
    """Its bytes in a stored line, where an emoji has four and a control code six."""
    return len(json.dumps(text).encode()) - len('""')


def count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0


def _runaway(what: str) -> ModelError:
    return ModelError("server", f"The model sent {what} in one reply. Ask for less at a time.")
