"""Packs a font so that drivers/font reads it in place. Its core/font.h describes the format."""

import struct
from collections import Counter
from collections.abc import Iterable, Iterator

from tabclaw.generate.font_reading import Face, Glyph

_HEADER = struct.Struct("<HhhbbBBHII")
_GLYPH_BYTES = 6
_GLYPH_BITS = 17, 10, 21  # Of its code, its shape's index and its pixels' offset.
_SHAPE = struct.Struct("<HBBbb")
_BASE = struct.Struct("<HBB")
_MIN_BASE_ROWS = 6
_SLOTS = 256
_CONTEXTS = 256
_LOWEST_STATE = 1 << 16
_STATE_BYTES = 3

Step = tuple[int, int]  # A context, and the nibble that stands in it.
Shares = dict[int, range]  # The slots of each nibble in one context.


def pack(face: Face, plain_below: int, with_bases: bool = True) -> bytes:
    """Characters from the code `plain_below` on take a third of the room, but draw more slowly."""
    codes = sorted(face.ids)
    glyphs = [face.glyphs[face.ids[code]] for code in codes]
    rows = [_nibbles(glyph, face.pixel_bits) for glyph in glyphs]
    bases = {n: base for n, base in _bases(glyphs if with_bases else []) if codes[n] >= plain_below}
    for n, (index, _, y) in bases.items():
        rows[n] = rows[n][:y] if y else rows[n][len(glyphs[index].rows) :]
    coded = {n: list(_steps(rows[n])) for n, code in enumerate(codes) if code >= plain_below}
    shares = _shares(coded.values())
    columns, kerning = _kerning(face, [face.ids[code] for code in codes])

    shapes = [_shape(glyph, n in coded, n in bases) for n, glyph in enumerate(glyphs)]
    numbers = {shape: number for number, shape in enumerate(dict.fromkeys(shapes))}

    kerning_at = _HEADER.size + (len(codes) + 1) * _GLYPH_BYTES + len(numbers) * _SHAPE.size
    odds_at = kerning_at + len(kerning)
    records, rest = bytearray(), bytearray(_odds(shares) if coded else b"")
    for n, code in enumerate(codes):
        records += _record(code, numbers[shapes[n]], odds_at + len(rest))
        rest += _BASE.pack(*bases[n]) if n in bases else b""
        rest += _encode(coded[n], shares) if n in coded else b"".join(map(_plain, rows[n]))
    records += _record(0, 0, odds_at + len(rest)) + b"".join(numbers)
    lines = face.ascent - face.descent, -face.descent, *face.underline
    layout = face.pixel_bits, columns, face.kerning_scale, kerning_at, odds_at
    return _HEADER.pack(len(codes), *lines, *layout) + records + kerning + rest


def _record(*fields: int) -> bytes:
    record = shift = 0
    for field, bits in zip(fields, _GLYPH_BITS, strict=True):
        if field >> bits:
            raise ValueError(f"{field} does not fit in a glyph's {bits} bits")
        record, shift = record | field << shift, shift + bits
    return record.to_bytes(_GLYPH_BYTES, "little")


def _shape(glyph: Glyph, is_coded: bool, has_base: bool) -> bytes:
    box = glyph.width, len(glyph.rows), glyph.left, glyph.bottom
    return _SHAPE.pack(glyph.advance | is_coded << 14 | has_base << 15, *box)


def _bases(glyphs: list[Glyph]) -> Iterator[tuple[int, tuple[int, int, int]]]:
    """Each glyph whose top or bottom is exactly another, with that one's index, x and y."""
    known: dict[tuple[bytes, ...], tuple[int, int]] = {}
    for n in sorted(range(len(glyphs)), key=lambda each: len(glyphs[each].rows)):
        rows, width = glyphs[n].rows, glyphs[n].width
        heights = range(len(rows), _MIN_BASE_ROWS - 1, -1)
        for y, height in ((y, each) for each in heights for y in (len(rows) - each, 0)):
            ink, margin = _cropped(rows[y : y + height])
            if ink in known:
                index, x = known[ink][0], margin - known[ink][1]
                if 0 <= x <= width - glyphs[index].width:
                    yield n, (index, x, y)
                    break
        ink, margin = _cropped(rows)
        known.setdefault(ink, (n, margin))


def _cropped(rows: tuple[bytes, ...]) -> tuple[tuple[bytes, ...], int]:
    """Without the blank columns at each side, and how many there were at the left."""
    left = min((len(row) - len(row.lstrip(b"\0")) for row in rows), default=0)
    return tuple(row[left:].rstrip(b"\0") for row in rows), left


def _nibbles(glyph: Glyph, pixel_bits: int) -> list[bytes]:
    return [row if pixel_bits == 4 else _paired(row, pixel_bits) for row in glyph.rows]


def _plain(nibbles: bytes) -> bytes:
    return _paired(nibbles, 4)


def _paired(row: bytes, bits: int) -> bytes:
    pairs = zip(row[::2], row[1::2] + b"\0", strict=False)
    return bytes(first << bits | second for first, second in pairs)


def _steps(rows: list[bytes]) -> Iterator[Step]:
    for above, row in zip([bytes(255), *rows], rows, strict=False):
        for up, left, nibble in zip(above, b"\0" + row, row, strict=False):
            yield up << 4 | left, nibble


def _shares(glyphs: Iterable[list[Step]]) -> list[Shares]:
    counts: list[dict[int, int]] = [{} for _ in range(_CONTEXTS)]
    for (context, nibble), count in Counter(step for each in glyphs for step in each).most_common():
        counts[context][nibble] = count
    return [_share_out(each) for each in counts]


def _share_out(counts: dict[int, int]) -> Shares:
    """Each nibble gets a slot at least, and the likeliest what rounding leaves over."""
    total, spare = sum(counts.values()), _SLOTS - len(counts)
    sizes = {nibble: 1 + count * spare // total for nibble, count in counts.items()}
    shares, start, end = {}, 0, _SLOTS - sum(sizes.values())
    for nibble, size in sizes.items():
        end += size
        shares[nibble], start = range(start, end), end
    return shares


def _odds(contexts: list[Shares]) -> bytes:
    """Where each context's odds start, and then the odds."""
    starts, odds = bytearray(), bytearray()
    for shares in contexts:
        starts += (2 * _CONTEXTS + len(odds)).to_bytes(2, "little")
        odds += b"".join(bytes((nibble, slots[-1])) for nibble, slots in shares.items())
    return bytes(starts + odds)


def _encode(steps: list[Step], shares: list[Shares]) -> bytes:
    """rANS is a stack, so this works from the last nibble to the first."""
    state, backwards = 0, bytearray()
    for context, nibble in reversed(steps):
        slots = shares[context][nibble]
        if state >= len(slots) * _LOWEST_STATE:
            backwards.append(state & 0xFF)
            state >>= 8
        state = state // len(slots) * _SLOTS + slots[state % len(slots)]
    return state.to_bytes(_STATE_BYTES, "big") + backwards[::-1]


def _kerning(face: Face, ids: list[int]) -> tuple[int, bytes]:
    """The number of columns, and the table. Glyphs that kern alike share a row or a column."""
    if not face.kerning:
        return 0, b""
    lefts = [tuple(face.kerning.get((left, right), 0) for right in ids) for left in ids]
    rows = list(dict.fromkeys(lefts))
    rights = list(zip(*rows, strict=True))
    columns = list(dict.fromkeys(rights))
    places = zip(map(rows.index, lefts), map(columns.index, rights), strict=True)
    table = bytes(value & 0xFF for row in zip(*columns, strict=True) for value in row)
    return len(columns), b"".join(map(bytes, places)) + table
