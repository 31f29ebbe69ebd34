"""The parts of one tag of HTML or XML."""

MAX_ATTRIBUTES = 64


def attributes(tag: bytes) -> dict[bytes, bytes]:
    """Those that have a value, by their names in lower case. Entities stay as they are."""
    found: dict[bytes, bytes] = {}
    for _ in range(MAX_ATTRIBUTES):
        before, equals, tag = tag.partition(b"=")
        if not equals or not (words := before.split()):
            break
        tag = tag.lstrip()
        if tag[:1] in (b'"', b"'"):
            value, _, tag = tag[1:].partition(tag[:1])
        else:
            value, tag = (tag.split(None, 1) + [b"", b""])[:2]
        found.setdefault(words[-1].lower(), value)
    return found


def without_comments(markup: bytes) -> bytes:
    first, *rest = markup.split(b"<!--")
    return first + b"".join([each.partition(b"-->")[2] for each in rest])
