"""Writes the module `charset_tables`: the character sets of the web, from Python's codecs.

drivers/charset/core/charset.h gives the kinds, and the layout of the tables.
"""

import struct
import unicodedata
from collections.abc import Iterable
from itertools import product
from pathlib import Path

_UTF8, _UTF16LE, _UTF16BE, _SINGLE, _GB18030 = range(5)
# By codec. As in the WHATWG Encoding Standard, Latin-1 and ASCII are read as windows-1252.
# The labels are without their hyphens and underscores, as the firmware compares them so.
_SINGLE_BYTE = {f"cp{n}": f"windows{n} cp{n} xcp{n}" for n in range(1250, 1259)} | {
    "cp874": "windows874 dos874 tis620 iso885911",
    "iso8859_2": "iso88592 iso88592:1987 latin2 l2 csisolatin2 isoir101",
    "iso8859_5": "iso88595 iso88595:1988 cyrillic csisolatincyrillic isoir144",
    "iso8859_7": "iso88597 iso88597:1987 greek greek8 csisolatingreek isoir126 ecma118 elot928",
    "iso8859_15": "iso885915 latin9 l9 csisolatin9",
    "koi8_r": "koi8r koi8 koi cskoi8r",
    "koi8_u": "koi8u koi8ru",
}
_SINGLE_BYTE["cp1252"] += " iso88591 iso88591:1987 latin1 l1 cp819 ibm819 ascii usascii"
_SINGLE_BYTE["cp1252"] += " ansix3.41968 csisolatin1 isoir100"
_SINGLE_BYTE["cp1254"] += " iso88599 iso88599:1989 latin5 l5 csisolatin5 isoir148"
_TRAILS = [*range(0x40, 0x7F), *range(0x80, 0xFF)]
_FIRST_IDEOGRAPH, _BLOCKS = 0x4E00, 82
_LAST_CELLS = 101
_FOUR_BYTE_BMP = 39420


def write(folder: Path) -> None:
    sets = [
        ("utf8 unicode11utf8", _UTF8, b""),
        ("utf16 utf16le unicode ucs2 unicodefeff", _UTF16LE, b""),
        ("utf16be unicodefffe", _UTF16BE, b""),
        ("gbk gb2312 gb18030 gb231280 csgb2312 xgbk chinese cp936", _GB18030, _gb18030()),
    ]
    for codec, labels in _SINGLE_BYTE.items():
        table = _words(_code(bytes([byte]), codec) for byte in range(0x80, 0x100))
        sets.append((labels, _SINGLE, table))
    # A tuple of bytes stays in flash, where a dict would be built on the heap.
    rows = tuple((f" {labels} ".encode(), kind, table) for labels, kind, table in sets)
    (folder / "charset_tables.py").write_text(f"SETS = {rows!r}\n")


def _gb18030() -> bytes:
    added = _cells(range(0x81, 0xA1), _TRAILS) + _cells(range(0xAA, 0xFF), _TRAILS[:96])
    rare, last = added[:-_LAST_CELLS], added[-_LAST_CELLS:]
    if rare != sorted(rare):
        raise ValueError("GBK's added ideographs are not in Unicode's order")
    bits = sum(1 << code - _FIRST_IDEOGRAPH for code in rare)
    counts = [(bits >> 256 * block & (1 << 256) - 1).bit_count() for block in range(_BLOCKS)]
    listed = _cells(range(0xA1, 0xAA), _TRAILS) + _cells(range(0xB0, 0xF8), _TRAILS[96:]) + last
    return _words(listed + counts) + bits.to_bytes(32 * _BLOCKS, "little") + _words(_runs())


def _runs() -> list[int]:
    leads, digits = range(0x81, 0xFF), b"0123456789"
    runs, previous = [], 0
    for number, four in zip(range(_FOUR_BYTE_BMP), product(leads, digits, leads, digits)):
        code = ord(bytes(four).decode("gb18030"))
        if code != previous + 1:
            runs += [number, code]
        previous = code
    return runs


def _cells(rows: range, trails: list[int]) -> list[int]:
    return [_code(bytes(pair), "gb18030") for pair in product(rows, trails)]


def _code(data: bytes, codec: str) -> int:
    """0 for what is no character, or is one only for private use."""
    character = data.decode(codec, "ignore")
    return ord(character) if character and unicodedata.category(character) != "Co" else 0


def _words(values: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<H", value) for value in values)
