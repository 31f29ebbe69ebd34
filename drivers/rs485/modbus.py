"""Modbus RTU, as the master. Addresses count from 0, as they do on the wire."""

import struct
from typing import TYPE_CHECKING

import _rs485

from system.errors import HardwareError

if TYPE_CHECKING:
    from drivers.buses.line_format import LineFormat
    from drivers.rs485.line import Line

# Each action's function code, and the most items that the standard lets one request hold.
READS = {
    "read_coils": (1, 2000),
    "read_discrete_inputs": (2, 2000),
    "read_holding_registers": (3, 125),
    "read_input_registers": (4, 125),
}
WRITES = {
    "write_coil": (5, 1),
    "write_register": (6, 1),
    "write_coils": (15, 1968),
    "write_registers": (16, 123),
}
_ON_BITS = (1, 2, 5, 15)
_COIL_ON = 0xFF00
_EXCEPTION = 0x80
_EXCEPTIONS = {
    1: "it does not have that function",
    2: "it has no such address",
    3: "it does not take that value or count",
    4: "it has failed",
    6: "it is busy",
}


def request(unit: int, action: str, address: int, count: int, values: list[int]) -> bytes:
    """A read takes `count`, and a write `values`."""
    function, most = READS.get(action) or WRITES[action]
    count = count if action in READS else len(values)
    low, high = (0, 1) if function in _ON_BITS else (-32768, 65535)
    if not 1 <= count <= most or address + count > 65536:
        raise _bad(f"{action} takes 1 to {most} items, none past address 65535.")
    if not all(low <= value <= high for value in values):
        raise _bad(f"Each value must be from {low} to {high}.")
    words = [value & 0xFFFF for value in values]
    if function in (5, 6):
        data = struct.pack(">H", words[0] * _COIL_ON if function == 5 else words[0])
    elif action in WRITES:
        packed = _pack_bits(words) if function == 15 else struct.pack(f">{count}H", *words)
        data = struct.pack(">HB", count, len(packed)) + packed
    else:
        data = struct.pack(">H", count)
    frame = struct.pack(">BBH", unit, function, address) + data
    return frame + struct.pack("<H", _rs485.crc(frame))


async def perform(line: Line, frame: bytes, format: LineFormat, timeout_ms: int) -> list[int]:
    """What a read gave, or nothing once a write is confirmed. It never sends twice."""
    reply = await line.exchange(frame, format, timeout_ms, _rs485.find_reply)
    unit, function, _, count = struct.unpack_from(">BBHH", frame)
    if reply[1] & _EXCEPTION:
        reason = _EXCEPTIONS.get(reply[2], "see its manual")
        raise HardwareError("modbus_exception", f"Unit {unit} sent exception {reply[2]}: {reason}.")
    if function in (1, 2):
        return [reply[3 + index // 8] >> index % 8 & 1 for index in range(count)]
    return list(struct.unpack_from(f">{count}H", reply, 3)) if function in (3, 4) else []


def _pack_bits(bits: list[int]) -> bytes:
    starts = range(0, len(bits), 8)
    return bytes(sum(bit << at for at, bit in enumerate(bits[n : n + 8])) for n in starts)


def _bad(detail: str) -> HardwareError:
    return HardwareError("bad_arguments", detail)
