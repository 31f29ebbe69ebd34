"""Rewrites a server's names and schemas into the subset that every model service accepts."""

from typing import TYPE_CHECKING

from system import jsontext, text

if TYPE_CHECKING:
    from system.shapes import JsonIn

MAX_NAME_CHARS = 64
MAX_DEPTH = 6
MAX_NODES = 400  # References can make a small schema unfold without end.
MAX_DESCRIPTION_BYTES = 300
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_KINDS = {str: "string", bool: "boolean", int: "integer", float: "number"}
_TYPES = ("string", "number", "boolean", "object", "array", "integer")
_SCALARS = [{"type": kind} for kind in _TYPES[:3]]
_ANY_ITEM = {"anyOf": _SCALARS + [{"type": "object"}]}
_ANYTHING = {"anyOf": _ANY_ITEM["anyOf"] + [{"type": "array", "items": _ANY_ITEM}]}


def name(wanted: str, taken: list[str]) -> str:
    stem = "".join(c if c in _NAME_CHARACTERS else "_" for c in wanted[:MAX_NAME_CHARS])
    cleaned, count = stem, 1
    while cleaned in taken:
        count += 1
        cleaned = f"{stem[: MAX_NAME_CHARS - 4]}_{count}"
    return cleaned


def parameters(root: object) -> JsonIn:
    """What is dropped only loosens the schema: the server still checks each call itself."""
    cleaned = _Cleaner(root).clean(root, 0)
    cleaned.pop("description", None)
    return cleaned if cleaned.get("type") == "object" else {"type": "object"}


def members(node: object, key: str = "properties") -> JsonIn:
    found = node.get(key) if isinstance(node, dict) else None
    return found if isinstance(found, dict) else {}


def required(node: object) -> list[str]:
    return [name for name in _listed(node, "required") if isinstance(name, str)]


def allows_null(node: object) -> bool:
    options = [node] + _listed(node, "anyOf") + _listed(node, "oneOf")
    return any("null" in _types(option) for option in options)


class _Cleaner:
    def __init__(self, root: object) -> None:
        self._root = root
        self._nodes = 0

    def clean(self, node: object, depth: int) -> JsonIn:
        self._nodes += 1
        node = self._resolved(node)
        if depth > MAX_DEPTH or self._nodes > MAX_NODES:
            return {"type": "object"} if _types(node) == ["object"] else dict(_ANYTHING)
        options: list[JsonIn] = []
        for option in _listed(node, "anyOf") + _listed(node, "oneOf"):
            if _types(option) != ["null"] and "properties" not in node:
                cleaned = self.clean(option, depth + 1)
                options += cleaned.get("anyOf", [cleaned])
        options = options or [self._typed(node, kind, depth) for kind in _kinds(node)]
        cleaned = dict(
            options[0] if len(options) == 1 else {"anyOf": options or _ANYTHING["anyOf"]}
        )
        about = [node["description"]] if isinstance(node.get("description"), str) else []
        if isinstance(node.get("format"), str):
            about.append(f"({node['format']})")
        if type(node.get("default")) in (str, int, bool):
            about.append("Default: " + jsontext.dumps(node["default"]))
        if about:
            cleaned["description"] = text.one_line(" ".join(about), MAX_DESCRIPTION_BYTES)
        return cleaned

    def _resolved(self, node: object) -> JsonIn:
        """With its references followed and its `allOf` merged."""
        merged: JsonIn = {}
        parts = [node]
        for part in parts:
            if isinstance(part, dict) and len(parts) <= 4 * MAX_DEPTH:
                parts += _listed(part, "allOf") + [self._target(part.get("$ref"))]
                properties, names = members(part) | members(merged), required(merged)
                merged = part | merged | {"required": names + required(part)}
                if properties:
                    merged["properties"] = properties
        return merged

    def _target(self, reference: object) -> object:
        if not isinstance(reference, str) or not reference.startswith("#"):
            return None
        target = self._root
        for step in reference.split("/")[1:]:
            target = members(target, step.replace("~1", "/").replace("~0", "~"))
        return target

    def _typed(self, node: JsonIn, kind: str, depth: int) -> JsonIn:
        cleaned: JsonIn = {"type": kind}
        if kind == "array":
            items = node.get("items")
            is_uniform = isinstance(items, dict) and "prefixItems" not in node
            cleaned["items"] = self.clean(items, depth + 1) if is_uniform else _ANYTHING
        elif kind == "object" and members(node):
            found = node["properties"]
            cleaned["properties"] = {
                key: self.clean(found[key], depth + 1) for key in sorted(found)
            }
            names = {key for key in required(node) if key in found and not allows_null(found[key])}
            if names:
                cleaned["required"] = sorted(names)
        values = [value for value in _values(node) if _KINDS.get(type(value)) == kind]
        if values and kind in ("string", "integer"):
            cleaned["enum"] = values
        if kind in ("integer", "number"):
            cleaned |= {k: node[k] for k in ("minimum", "maximum") if type(node.get(k)) is int}
        return cleaned


def _kinds(node: JsonIn) -> list[str]:
    named = _types(node) or [_KINDS.get(type(value)) for value in _values(node)]
    implied = ["object"] if "properties" in node else ["array"] if "items" in node else []
    return [kind for kind in _TYPES if kind in (named or implied)]


def _types(node: object) -> list[object]:
    kind = node.get("type") if isinstance(node, dict) else None
    return [kind] if isinstance(kind, str) else _listed(node, "type")


def _values(node: JsonIn) -> list[object]:
    return [node["const"]] if "const" in node else _listed(node, "enum")


def _listed(node: object, key: str) -> list[object]:
    found = node.get(key) if isinstance(node, dict) else None
    return found if isinstance(found, list) else []
