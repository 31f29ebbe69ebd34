"""Finds a secret in an answer, in the forms in which a server may echo it."""

import binascii
import json

from system.net.url import escaped

_MIN_BASE64_BYTES = 8


class Scrubber:
    """Replaces each of `forms` in a stream, however that is cut into pieces."""

    def __init__(self, forms: dict[bytes, bytes]) -> None:
        self._forms = forms
        self._longest = max([len(form) for form in forms] + [1])
        self._held = b""

    def feed(self, piece: bytes, is_last: bool) -> bytes:
        if not self._forms:
            return piece
        data = self._held + piece
        settled = len(data) if is_last else len(data) - self._longest + 1
        present = [form for form in self._forms if form in data]
        clean, done = [], 0
        while present:
            at, _, form = min([(data.find(form, done), -len(form), form) for form in present])
            if at < 0:
                present.remove(form)
            elif at < settled:
                clean += [data[done:at], self._forms[form]]
                done = at + len(form)
            else:
                break
        end = max(done, settled)
        self._held = data[end:]
        return b"".join(clean + [data[done:end]])


def in_json(value: str) -> str:
    return json.dumps(value)[1:-1]


def _in_ascii_json(value: str) -> str:
    return "".join([c if c < "\x80" else f"\\u{ord(c):04x}" for c in in_json(value)])


def forms_of(value: str) -> set[bytes]:
    """The ways in which servers commonly write a value back."""
    in_url = escaped(value)
    first, *escapes = in_url.split("%")
    in_html = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    texts = [value, value.lower(), in_html, in_html.replace('"', "&quot;").replace("'", "&#x27;")]
    texts += [in_url, in_url.replace("%20", "+"), in_url.replace("%2F", "/"), escaped(in_url)]
    texts.append("%".join([first] + [each[:2].lower() + each[2:] for each in escapes]))
    for quoted in (in_json(value), _in_ascii_json(value)):
        texts += [quoted, quoted.replace("/", "\\/")]
    # As it reads in a character set that lacks some of it, or in the wrong one.
    texts += ["".join([c if c < "\x80" else lost for c in value]) for lost in "?\ufffd"]
    texts.append("".join(map(chr, value.encode())))
    forms = {text.encode() for text in texts}
    for shift in range(3):  # Base64 depends on where in its text the value starts.
        data = bytes(shift) + value.encode()
        core = binascii.b2a_base64(data)[4 if shift else 0 : len(data) // 3 * 4]
        if len(core) >= _MIN_BASE64_BYTES:
            forms.add(core)
    return forms
