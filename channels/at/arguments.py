"""An AT command's arguments, which commas separate."""

from typing import TYPE_CHECKING, Awaitable, Callable

from system.errors import Failure

if TYPE_CHECKING:
    from system.shapes import JsonIn

    CallCommand = Callable[..., Awaitable[JsonIn]]  # Takes a command's name, and its fields.

DEFAULT_CHAT = "default"
MAX_CHAT_BYTES = 64


def usage(forms: str) -> Failure:
    return Failure("bad_request", "Use AT+CLAW=" + forms)


def split(rest: str) -> list[str]:
    """A value in double quotes may hold commas, and there a backslash escapes a character."""
    values: list[list[str]] = [[]]
    is_quoted = is_escaped = False
    for character in rest:
        if is_escaped:
            values[-1].append(character)
            is_escaped = False
        elif is_quoted and character == "\\":
            is_escaped = True
        elif character == '"' and (is_quoted or not values[-1]):
            is_quoted = not is_quoted
        elif character == "," and not is_quoted:
            values.append([])
        else:
            values[-1].append(character)
    if is_quoted:
        raise Failure("bad_request", "A quote is not closed.")
    return ["".join(value) for value in values] if rest else []


def without_chat(rest: str) -> tuple[str, str]:
    """Free text, and the address of the chat that a final ",sid,ID" names."""
    text, mark, chat = ("," + rest).rpartition(",sid,")
    if not mark or "," in chat or chat.endswith("}"):
        return rest, address(DEFAULT_CHAT)
    return text[1:], address(chat)


def address(chat: str, channel: str = "at") -> str:
    chat = chat.strip()
    if not 0 < len(chat.encode()) <= MAX_CHAT_BYTES:
        raise Failure("bad_request", f"A session's id has 1 to {MAX_CHAT_BYTES} bytes.")
    return f"{channel}:{chat}"
