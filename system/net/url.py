"""Web addresses, checked so that every part is safe to put in a request."""

from system.net.errors import NetError
from system.text import decode

MAX_URL_BYTES = 4096
MAX_HOST_BYTES = 253

LOCAL_SUFFIXES = ("local", "lan", "home", "internal", "arpa", "localdomain")
_PORTS = {"http": 80, "https": 443}
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_DIGITS = "0123456789"
_HOST_CHARACTERS = _LETTERS + _DIGITS + ".-_"
_UNRESERVED_BYTES = (_LETTERS + _LETTERS.upper() + _DIGITS + "-._~").encode()
_PATH_BYTES = _UNRESERVED_BYTES + b"!$&'()*+,;=:@/?%[]"


class Url:
    """A checked address. `path` starts with a slash, has the query, and is percent-encoded."""

    def __init__(self, scheme: str, host: str, port: int, path: str) -> None:
        self.scheme = scheme
        self.host = host
        self.port = port
        self.path = path
        self.authority = host if port == _PORTS[scheme] else f"{host}:{port}"
        self.origin = scheme + "://" + self.authority

    def __str__(self) -> str:
        return self.origin + self.path

    @property
    def is_local(self) -> bool:
        """Whether its host can only be on the device's own network."""
        labels = self.host.rstrip(".").split(".")
        if len(labels) == 4 and all(label.isdigit() for label in labels):
            first, second = labels[0], int(labels[1])
            is_private = (first == "172" and 16 <= second < 32) or (first, second) == ("192", 168)
            return is_private or first in ("10", "127")
        return labels[-1] in LOCAL_SUFFIXES or labels == ["localhost"]

    def join(self, location: str) -> "Url":
        """Where a redirect or a link found at this address leads."""
        location = location.strip().partition("#")[0]
        path, mark, query = location.partition("?")
        if ":" in path.partition("/")[0]:
            return parse_url(location)
        if path.startswith("//"):
            return parse_url(self.scheme + ":" + location)
        here = self.path.partition("?")[0]
        if not path:
            return parse_url(self.origin + here + location) if mark else self
        if not path.startswith("/"):
            path = here.rpartition("/")[0] + "/" + path
        return parse_url(self.origin + _without_dot_segments(path) + mark + query)


def parse_url(text: str) -> Url:
    _check_length(text)
    scheme, separator, rest = text.strip().partition("#")[0].partition("://")
    scheme = scheme.lower()
    if not separator or scheme not in _PORTS:
        raise _invalid("must start with http:// or https://")

    rest, mark, query = rest.partition("?")
    authority, _, path = rest.partition("/")
    if "@" in authority:
        raise _invalid("must not hold a user name or password")
    if authority.startswith("["):
        raise _invalid("is IPv6; use a name or an IPv4 address")
    host, _, port = authority.lower().partition(":")
    if not host or len(host) > MAX_HOST_BYTES or host.encode().strip(_HOST_CHARACTERS.encode()):
        raise _invalid("needs a host name made of the letters a to z, digits, dots and hyphens")
    if port and not (port.isdigit() and 0 < int(port) < 65536):
        raise _invalid("needs a port from 1 to 65535")
    number = int(port) if port else _PORTS[scheme]
    url = Url(scheme, host, number, escaped("/" + path + mark + query, _PATH_BYTES))
    _check_length(str(url))  # Escaping may have tripled it.
    return url


def server_url(address: str, schemes: dict[str, tuple[str, int]], usual: str) -> Url | None:
    """Of another protocol's server, the web address with the same host, port and encryption.

    `schemes` gives each one's web scheme and port. None if it is no such address.
    """
    name, _, authority = address.lower().rstrip("/").rpartition("://")
    try:
        scheme, port = schemes[name or usual]
        url = parse_url(f"{scheme}://{authority}" + ("" if ":" in authority else f":{port}"))
    except (KeyError, NetError):
        return None
    return url if url.path == "/" else None


def _check_length(address: str) -> None:
    if len(address.encode()) > MAX_URL_BYTES:
        raise _invalid(f"is longer than {MAX_URL_BYTES} bytes")


def _invalid(reason: str) -> NetError:
    return NetError("request", f"The address {reason}.")


def escaped(text: str, kept: bytes = _UNRESERVED_BYTES) -> str:
    """Percent-encoded, by default to be one segment of a path or one value in a query."""
    data = text.encode()
    if not data.strip(kept):
        return text
    safe = set(kept)
    return "".join(chr(byte) if byte in safe else f"%{byte:02X}" for byte in data)


def unescaped(word: str) -> str:
    data, *rest = word.encode().split(b"%")
    for each in rest:
        try:
            data += bytes.fromhex(each[:2].decode()) + each[2:]
        except ValueError:
            data += b"%" + each
    return decode(data)


def _without_dot_segments(path: str) -> str:
    segments = path.split("/")[1:]
    kept: list[str] = []
    for segment in segments:
        if segment == ".." and kept:
            kept.pop()
        elif segment not in (".", ".."):
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)
