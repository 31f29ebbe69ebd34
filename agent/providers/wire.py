"""Encoding that the dialects share."""

import json
from typing import TYPE_CHECKING, Callable

from agent.providers.arguments import valid_arguments
from agent.providers.profiles import TEXT_ENUMS
from system import jsontext

if TYPE_CHECKING:
    from system.shapes import JsonIn, JsonOut

EMPTY = "(empty)"  # Services refuse a message without text.
PHOTO = "The photo from your tool call:"

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_MAX_ID_BYTES = 40
_MAX_NAME_BYTES = 64
_SCHEMA_MAPS = ("properties", "$defs", "definitions")
_SCHEMA_CHILDREN = ("items", "anyOf", "oneOf", "allOf", "additionalProperties")


class PastCall:
    """A past tool call, made acceptable even if the model garbled it."""

    def __init__(self, call_id: str, name: str, arguments: str, opaque: JsonIn) -> None:
        self.id = call_id
        is_valid = _is_name(name, _MAX_NAME_BYTES) and name[0].isalpha()
        self.name = name if is_valid else "invalid_tool_name"
        self.arguments = valid_arguments(arguments)
        self.opaque = opaque


def is_portable_id(call_id: str) -> bool:
    return _is_name(call_id, _MAX_ID_BYTES)


def bearer_headers(key: str) -> dict[str, str]:
    headers = {"Content-Type": "application/json"}
    if key:
        headers["Authorization"] = "Bearer " + key
    return headers


def laid_out(
    layout: list[JsonIn],
    content: str,
    calls: list[PastCall],
    say: Callable[[str, JsonIn], str],
    call: Callable[[PastCall], str],
) -> str:
    """A past reply's parts. `layout` has its thinking, among markers for its text and calls."""
    parts = []
    is_said = False  # Whether text or a call comes after the last thinking, as services require.
    rest: list[JsonIn] = [{"type": "text", "length": len(content)}]
    for block in layout + rest + [{"type": "tool_use"}] * len(calls):
        if block["type"] == "text":
            text, content = content[: block["length"]], content[block["length"] :]
            if text.strip():
                parts.append(say(text, block))
                is_said = True
        elif block["type"] == "tool_use":
            if calls:
                parts.append(call(calls.pop(0)))
                is_said = True
        else:
            parts.append(jsontext.dumps(block))
            is_said = False
    return ",".join(parts if is_said else parts + [say("", {})])


def quote(text: str) -> str:
    return json.dumps(text)


def quote_filled(text: str) -> str:
    return json.dumps(text if text.strip() else EMPTY)


def members(fields: JsonOut) -> str:
    """`fields` as more members of an open JSON object, in an order that never varies."""
    return "," + jsontext.dumps(fields)[1:-1] if fields else ""


def schema(node: object, refused: tuple[str, ...]) -> str:
    return jsontext.dumps(_without(node, refused) if refused else node)


def _without(node: object, refused: tuple[str, ...]) -> object:
    """Drops keywords, but not a property that happens to be named like one."""
    if isinstance(node, list):
        return [_without(child, refused) for child in node]
    if not isinstance(node, dict):
        return node
    kept: JsonIn = {}
    for key, value in node.items():
        if key in refused:
            if key == "const":
                kept["enum"] = [value]
        elif key in _SCHEMA_MAPS:
            kept[key] = {name: _without(child, refused) for name, child in value.items()}
        else:
            kept[key] = _without(value, refused) if key in _SCHEMA_CHILDREN else value
    if TEXT_ENUMS in refused and any(type(each) is not str for each in kept.get("enum", ())):
        # The device checks each call against the whole schema, so the words are enough.
        choices = ", ".join([jsontext.dumps(each) for each in kept.pop("enum")])
        kept["description"] = f"{kept.get('description', '')} One of: {choices}.".lstrip()
    return kept


def _is_name(text: str, max_bytes: int) -> bool:
    data = text.encode()
    return 0 < len(data) <= max_bytes and not data.strip(_NAME_BYTES)
