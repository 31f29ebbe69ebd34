"""Protocol Buffers' wire format, for messages of numbers and byte strings."""

from typing import Any

_VARINT, _BYTES = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
_MAX_VARINT_BYTES = 10


def decode(data: bytes) -> list[tuple[int, Any]]:
    """Each field's number and value, in order. Those of fixed size are passed over."""
    fields: list[tuple[int, Any]] = []
    at = 0
    while at < len(data):
        tag, at = _read_varint(data, at)
        number, kind = tag >> 3, tag & 7
        if not number:
            raise ValueError("a field has no number")
        if kind in _FIXED_SIZES:
            at += _FIXED_SIZES[kind]
        elif kind == _VARINT:
            value, at = _read_varint(data, at)
            fields.append((number, value))
        elif kind == _BYTES:
            size, start = _read_varint(data, at)
            at = start + min(size, len(data))
            fields.append((number, data[start:at]))
        else:
            raise ValueError("a field has an unknown type")
    if at > len(data):
        raise ValueError("a field is cut short")
    return fields


def encode(fields: list[tuple[int, int | bytes]]) -> bytes:
    pieces = []
    for number, value in fields:
        if isinstance(value, int):
            pieces += [varint(number << 3 | _VARINT), varint(value)]
        else:
            pieces += [varint(number << 3 | _BYTES), varint(len(value)), value]
    return b"".join(pieces)


def varint(value: int) -> bytes:
    """Seven bits a byte, lowest first. MQTT writes its lengths the same way."""
    data = bytearray()
    while value > 0x7F:
        data.append(value & 0x7F | 0x80)
        value >>= 7
    data.append(value)
    return bytes(data)


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[at : at + _MAX_VARINT_BYTES]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, at + index + 1
    raise ValueError("a number does not end")
