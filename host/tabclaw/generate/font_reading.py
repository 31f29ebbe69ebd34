"""Reads what lv_font_conv writes: LVGL's binary format, uncompressed."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

_HEAD = struct.Struct("<8xHh10xHH7B3xhH")
_SUBTABLE = struct.Struct("<IIHHHBx")
_TABLE_HEADER_BYTES = 8
_DENSE_WITH_GAPS, _SPARSE_WITH_IDS, _DENSE, _SPARSE = range(4)
_KERNING_PAIRS = 0


@dataclass(frozen=True)
class Glyph:
    advance: int  # In sixteenths of a pixel.
    left: int
    bottom: int
    width: int
    rows: tuple[bytes, ...]  # A byte for each pixel.


@dataclass(frozen=True)
class Face:
    ascent: int
    descent: int
    underline: tuple[int, int]  # Its position and thickness.
    pixel_bits: int
    glyphs: list[Glyph]  # By id.
    ids: dict[int, int]  # By character code.
    kerning: dict[tuple[int, int], int]  # By the ids of the left and the right glyph.
    kerning_scale: int


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._digits, self._read = "".join(f"{byte:08b}" for byte in data), 0

    def take(self, count: int) -> int:
        self._read += count
        return int(self._digits[self._read - count : self._read] or "0", 2)

    def take_signed(self, count: int) -> int:
        number = self.take(count)
        return number - (number >> (count - 1) << count)


def read(data: bytes) -> Face:
    tables = dict(_tables(data))
    ascent, descent, usual_advance, kerning_scale, *formats, position, thickness = (
        _HEAD.unpack_from(tables[b"head"], _TABLE_HEADER_BYTES)
    )
    long_offsets, long_ids, is_fractional, pixel_bits, place_bits, size_bits, advance_bits = formats

    def glyph(stored: bytes) -> Glyph:
        bits = _Bits(stored)
        advance = bits.take(advance_bits) if advance_bits else usual_advance
        left, bottom = bits.take_signed(place_bits), bits.take_signed(place_bits)
        width, height = bits.take(size_bits), bits.take(size_bits)
        rows = tuple(bytes(bits.take(pixel_bits) for _ in range(width)) for _ in range(height))
        return Glyph(advance * (1 if is_fractional else 16), left, bottom, width, rows)

    (count,) = struct.unpack_from("<I", tables[b"loca"], _TABLE_HEADER_BYTES)
    starts = struct.unpack_from(f"<{count}{'HI'[long_offsets]}", tables[b"loca"], 12)
    ends = (*starts[1:], None)
    return Face(
        ascent,
        descent,
        (position, thickness),
        pixel_bits,
        [glyph(tables[b"glyf"][start:end]) for start, end in zip(starts, ends, strict=True)],
        dict(_ids(tables[b"cmap"])),
        _kerning(tables[b"kern"], "BH"[long_ids]) if b"kern" in tables else {},
        kerning_scale,
    )


def _tables(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    while data:
        size, name = struct.unpack_from("<I4s", data)
        yield name, data[:size]
        data = data[size:]


def _ids(table: bytes) -> Iterator[tuple[int, int]]:
    (subtables,) = struct.unpack_from("<I", table, _TABLE_HEADER_BYTES)
    for header in _SUBTABLE.iter_unpack(table[12 : 12 + subtables * _SUBTABLE.size]):
        offset, first_code, length, first_id, count, kind = header
        if kind == _DENSE:
            steps = list(enumerate(range(length)))
        elif kind == _DENSE_WITH_GAPS:
            steps = [(n, id) for n, id in enumerate(table[offset : offset + count]) if id or not n]
        else:
            codes = struct.unpack_from(f"<{count}H", table, offset)
            ids = tuple(range(count))
            if kind == _SPARSE_WITH_IDS:
                ids = struct.unpack_from(f"<{count}H", table, offset + 2 * count)
            steps = list(zip(codes, ids, strict=True))
        yield from ((first_code + code, first_id + id) for code, id in steps)


def _kerning(table: bytes, id_format: str) -> dict[tuple[int, int], int]:
    if table[_TABLE_HEADER_BYTES] == _KERNING_PAIRS:
        (count,) = struct.unpack_from("<I", table, 12)
        numbers = struct.unpack_from(f"<{2 * count}{id_format}{count}b", table, 16)
        return {(numbers[2 * n], numbers[2 * n + 1]): numbers[2 * count + n] for n in range(count)}
    count, rows, columns = struct.unpack_from("<HBB", table, 12)
    lefts, rights, *values = struct.unpack_from(f"<{count}s{count}s{rows * columns}b", table, 16)
    return {
        (left, right): values[(row - 1) * columns + column - 1]
        for left, row in enumerate(lefts)
        for right, column in enumerate(rights)
        if row and column
    }
