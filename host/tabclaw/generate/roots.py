"""Writes the `ca_roots` module: certifi's roots, and a checksum of each one's name.

A root is trusted for being here, so nothing reads its own signature or issuer. Those are left out.
"""

import base64
import re
import zlib
from pathlib import Path

import certifi

# Loaded before the first connection, because so much of the web ends in them. Any other root
# costs one abandoned handshake the first time that it is needed after a boot.
COMMON = (
    "Amazon Root CA 1",
    "DigiCert Global Root G2",
    "GlobalSign Root CA - R3",
    "GTS Root R1",
    "GTS Root R4",
    "ISRG Root X1",
)

_ENTRY = re.compile(
    r'# Label: "(.*?)"\n.*?-----BEGIN CERTIFICATE-----(.*?)-----END CERTIFICATE-----', re.DOTALL
)
_VERSION_TAG, _EXTENSIONS_TAG, _SEQUENCE_TAG = 0xA0, 0xA3, 0x30
_NO_NAME = bytes.fromhex("300c 310a 3008 0603550403 0c012d")  # CN=-
_NO_SIGNATURE = bytes.fromhex("03020000")
# Extensions that only help to find things: the two key identifiers, and where revocations are.
_HINTS = tuple(bytes.fromhex("0603551d" + last) for last in ("0e", "23", "1f"))


def write(folder: Path) -> None:
    roots = [(label, base64.b64decode(text)) for label, text in _ENTRY.findall(certifi.contents())]
    common = tuple(index for index, (label, _) in enumerate(roots) if label in COMMON)
    lines = [
        f"# Generated from certifi {certifi.__version__} (MPL-2.0).",
        "# Constant tuples stay in flash once frozen.",
        f"COMMON = {common!r}",
        f"NAMES = {tuple(name_mark(der) for _, der in roots)!r}",
        "ROOTS = (",
        *(f"    {anchor(der)!r}," for _, der in roots),
        ")",
    ]
    (folder / "ca_roots.py").write_text("\n".join(lines) + "\n", encoding="ascii")


def name_mark(certificate: bytes) -> int:
    """Of 30 bits, so that MicroPython holds it in a tuple's own slot."""
    return zlib.crc32(subject_of(certificate)) >> 2


def subject_of(certificate: bytes) -> bytes:
    """The subject's name, as DER."""
    fields = _children(_children(certificate)[0])
    return fields[5 if fields[0][0] == _VERSION_TAG else 4]


def anchor(certificate: bytes) -> bytes:
    """What mbedTLS needs of a root: its name, key, dates and constraints, still as X.509."""
    signed, algorithm, _ = _children(certificate)
    fields = _children(signed)
    fields[3 if fields[0][0] == _VERSION_TAG else 2] = _NO_NAME
    if fields[-1][0] == _EXTENSIONS_TAG:
        extensions = _children(_children(fields[-1])[0])
        kept = [each for each in extensions if _children(each)[0] not in _HINTS]
        fields[-1] = _element(_EXTENSIONS_TAG, _element(_SEQUENCE_TAG, *kept))
    return _element(_SEQUENCE_TAG, _element(_SEQUENCE_TAG, *fields), algorithm, _NO_SIGNATURE)


def _element(tag: int, *children: bytes) -> bytes:
    size = sum(map(len, children))
    digits = size.to_bytes((size.bit_length() + 7) // 8)
    length = bytes([size]) if size < 0x80 else bytes([0x80 | len(digits)]) + digits
    return bytes([tag]) + length + b"".join(children)


def _children(sequence: bytes) -> list[bytes]:
    at, end = _span(sequence, 0)
    children = []
    while at < end:
        children.append(sequence[at : _span(sequence, at)[1]])
        at += len(children[-1])
    return children


def _span(der: bytes, at: int) -> tuple[int, int]:
    length, start = der[at + 1], at + 2
    if length & 0x80:
        start += length & 0x7F
        length = int.from_bytes(der[at + 2 : start])
    return start, start + length
