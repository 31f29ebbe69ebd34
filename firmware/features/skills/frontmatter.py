"""The head of a SKILL.md: JSON, or as much YAML as its three fields are ever written in.

Other fields are passed over unread, so YAML that is not understood here does no harm in them.
"""

from typing import TYPE_CHECKING

from system import jsontext

if TYPE_CHECKING:
    from system.shapes import JsonIn

_FENCE = "---"
_ESCAPES = {"n": "\n", "t": "\t"}
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}


def split(document: str) -> tuple[JsonIn | None, str]:
    """The fields if there is a head, with its text as "head", and the body. Raises ValueError."""
    lines = document.strip().split("\n")
    if lines[0].rstrip() != _FENCE:
        return None, document.strip()
    end = next((at for at in range(1, len(lines)) if lines[at].rstrip() == _FENCE), None)
    if end is None:
        raise ValueError("its frontmatter has no closing ---")
    head = "\n".join(lines[1:end]).strip()
    fields = _from_json(head) if head.startswith("{") else _from_yaml(lines[1:end])
    return fields | {"head": head}, "\n".join(lines[end + 1 :]).strip()


def _from_json(head: str) -> JsonIn:
    try:
        fields = jsontext.loads(head)
    except ValueError:
        raise ValueError("its frontmatter opens with { but is not valid JSON")
    metadata = fields.get("metadata")
    groups = metadata.get("cap_groups", "") if isinstance(metadata, dict) else ""
    return dict(fields) | {"cap_groups": _names(str(groups))}


def _from_yaml(lines: list[str]) -> JsonIn:
    blocks = _blocks(lines)
    fields = {key: _scalar(key, blocks[key]) for key in ("name", "description") if key in blocks}
    metadata = "\n".join([_uncommented(line) for line in blocks.get("metadata", ())])
    return fields | {"cap_groups": _names(_value_after("cap_groups", metadata))}


def _blocks(lines: list[str]) -> dict[str, list[str]]:
    """For each key of the top level, the rest of its line and the lines under it."""
    blocks: dict[str, list[str]] = {}
    current = None
    for line in lines:
        key, colon, rest = line.partition(":")
        if line.startswith("#"):
            continue
        if line[:1] in " \t-]}":  # An empty line, too.
            if current is not None:
                current.append(line)
        elif colon:
            current = blocks[key.strip(" \"'").lower()] = [rest]
        else:
            raise ValueError(f"its frontmatter has a line that is not “key: value”: {line[:40]}")
    return blocks


def _scalar(key: str, lines: list[str]) -> str:
    """On one line, however it was folded."""
    if lines[0].strip()[:1] in ("|", ">"):
        return " ".join(" ".join(lines[1:]).split())
    value = " ".join(" ".join(lines).split())
    if value[:1] not in ("'", '"'):
        return " ".join(" ".join([_uncommented(line) for line in lines]).split())
    end = value.rfind(value[0])
    if not end:
        raise ValueError(f"its {key} has no closing quote")
    if _uncommented(value[end + 1 :]).strip():  # As in: "Fast" weather reports
        return value
    return value[1:end].replace("''", "'") if value[0] == "'" else _unescaped(value[1:end])


def _unescaped(value: str) -> str:
    pieces = []
    while "\\" in value:
        before, _, value = value.partition("\\")
        mark, digits = value[:1], _HEX_DIGITS.get(value[:1], 0)
        code = _code_point(value[1 : 1 + digits]) if digits else 0
        is_half = 0xD800 <= code < 0xE000  # Of a surrogate pair, which UTF-8 cannot hold.
        pieces += [before, "" if is_half else chr(code) if digits else _ESCAPES.get(mark, mark)]
        value = value[1 + digits :]
    return "".join(pieces) + value


def _code_point(digits: str) -> int:
    if not digits or digits.lower().strip("0123456789abcdef") or int(digits, 16) > 0x10FFFF:
        raise ValueError("its frontmatter has a bad escape; write a backslash in quotes as \\\\")
    return int(digits, 16)


def _uncommented(line: str) -> str:
    return line.partition(" #")[0]


def _value_after(key: str, mapping: str) -> str:
    """Whether it is written on its line, in brackets, or as a list below."""
    value = mapping.partition(key)[2].partition(":")[2]
    for opening, closing in ("[]", '""'):
        if value.strip().startswith(opening):
            return value.strip()[1:].partition(closing)[0]
    lines = value.split("\n")
    items = [lines[0].partition("}")[0]]
    for line in lines[1:]:
        if not line.strip().startswith("- "):
            break
        items.append(line.strip()[2:])
    return " ".join(items)


def _names(value: str) -> list[str]:
    return [name for word in value.replace(",", " ").split() if (name := word.strip("[]\"'"))]
