"""A conversation in the bytes that the service reads.

Each message is encoded once, and a request is those pieces in a row. So a step costs little
however long the history is, and the prefix that services cache never changes by a byte.
"""

from typing import TYPE_CHECKING, Callable, Iterator

from agent.providers import completion, wire

if TYPE_CHECKING:
    from agent.messages import ToolSpec
    from agent.providers.reply import Reply, ReplyListener
    from agent.providers.service import ModelService
    from memory.messages import Message, ToolCall
    from system.net import HttpClient
    from system.net.request import Pieces

_NO_RESULT = (
    "This call was interrupted, so it may or may not have taken effect. Check before repeating it."
)


class Prompt:
    def __init__(
        self,
        http: "HttpClient",
        service: "ModelService",
        system: str,
        tools: list[ToolSpec],
        on_reply: Callable[["Reply"], None],
    ) -> None:
        self.service = service
        self.context_tokens = service.context_tokens
        self.reserve_tokens = service.reserve_tokens
        self._http = http
        self._on_reply = on_reply
        self._system = system
        self._pieces = [b""]
        self._pieces_bytes = 0
        self._photos: list[tuple[int, Pieces]] = []  # Each follows this many pieces.
        self._last_role = "system" if system else ""
        self._used_ids: set[str] = set()
        self._unanswered: list[tuple[str, str]] = []  # Calls, by stored id and id on the wire.
        self.set_tools(tools)

    @property
    def size(self) -> int:
        """Of the request's body, in bytes."""
        return self.text_size + sum(photo.size for _, photo in self._photos)

    @property
    def text_size(self) -> int:
        """The same without the photos, whose bytes say nothing of their tokens."""
        return self._pieces_bytes + len(self.service.dialect.closing(self._last_role))

    @property
    def photo_count(self) -> int:
        return len(self._photos)

    def __iter__(self) -> Iterator[bytes | memoryview]:
        pieces = self._pieces + [self.service.dialect.closing(self._last_role)]
        return self._with_photos(pieces) if self._photos else iter(pieces)

    def set_tools(self, tools: list[ToolSpec]) -> None:
        service = self.service
        opening = service.dialect.opening(service.model, service.output_tokens, self._system, tools)
        piece = opening.encode()
        self._pieces_bytes += len(piece) - len(self._pieces[0])
        self._pieces[0] = piece

    def append(self, message: Message) -> None:
        """Takes a stored message. Whatever the history, what goes out is well formed."""
        role = message["role"]
        if role == "tool":
            self._append_result(message)
            return
        self._answer_open_calls()
        dialect = self.service.dialect
        if role != "assistant":
            # With the message and not in the system prompt, so the cached prefix stays as it is.
            sent = f"[{message['sent']}]\n" if "sent" in message else ""
            self._add("user", dialect.user(sent + message["content"], self._last_role))
            return
        if self._last_role in ("", "system"):  # Some services insist that the user speaks first.
            self._add("user", dialect.user("", self._last_role))
        # A service refuses reasoning that is not as it signed it.
        is_own = message.get("origin") == self.service.origin and "is_cut" not in message
        calls = [self._wire_call(call, is_own) for call in message.get("tool_calls") or ()]
        opaque = message.get("opaque", {}) if is_own else {}
        content = message.get("content") or ""
        self._add(role, dialect.assistant(content, calls, opaque, self._last_role))

    def append_photo(self, photo: "Pieces", media_type: str = "image/jpeg") -> None:
        """Takes a picture in base64, after a step's results. It is read as the request is sent."""
        self._answer_open_calls()
        before, after, role = self.service.dialect.photo(self._last_role, media_type)
        self._add(role, before)
        self._photos.append((len(self._pieces), photo))
        self._add(role, after)

    async def complete(
        self,
        listener: "ReplyListener",
        may_retry: bool = True,
        offline_wait_s: int = 0,
        silence_ms: int = 0,
    ) -> "Reply":
        """Asks for the next message, which the caller may then `append`. Raises ModelError."""
        self._answer_open_calls()
        reply = await completion.complete(
            self._http, self.service, self, listener, may_retry, offline_wait_s, silence_ms
        )
        reply.request_bytes = self.size
        self._on_reply(reply)
        return reply

    def _with_photos(self, pieces: list[bytes]) -> Iterator[bytes | memoryview]:
        start = 0
        for end, photo in self._photos:
            yield from pieces[start:end]
            yield from photo
            start = end
        yield from pieces[start:]

    def _add(self, role: str, text: str) -> None:
        piece = text.encode()
        self._pieces.append(piece)
        self._pieces_bytes += len(piece)
        self._last_role = role

    def _wire_call(self, call: ToolCall, is_own: bool) -> wire.PastCall:
        call_id = call["id"]
        # A service knows its own ids. Another's may be too long, oddly spelt, or repeated.
        if not is_own:
            number = len(self._used_ids)
            while not wire.is_portable_id(call_id) or call_id in self._used_ids:
                call_id = f"call_{number}"
                number += 1
        self._used_ids.add(call_id)
        self._unanswered.append((call["id"], call_id))
        opaque = call.get("opaque", {}) if is_own else {}
        return wire.PastCall(call_id, call["name"], call["arguments"], opaque)

    def _append_result(self, message: Message) -> None:
        """A result that answers no call is left out: it would spoil every later request."""
        for index, ids in enumerate(self._unanswered):
            if ids[0] == message["tool_call_id"]:
                self._answer(index, message["content"], bool(message.get("is_error")))
                return

    def _answer_open_calls(self) -> None:
        while self._unanswered:
            self._answer(0, _NO_RESULT, True)

    def _answer(self, index: int, content: str, is_error: bool) -> None:
        call_id = self._unanswered.pop(index)[1]
        self._add("tool", self.service.dialect.result(call_id, content, is_error, self._last_role))
