"""Reads the operators of a TensorFlow Lite model, which is a FlatBuffer."""

import struct
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Tensor:
    shape: list[int]
    data: bytes
    scales: list[float]
    zero: int


@dataclass(frozen=True)
class Operator:
    code: int
    inputs: list[Tensor]
    outputs: list[Tensor]


class _Table:
    """Its fields go by their place in TensorFlow Lite's schema."""

    def __init__(self, file: bytes, pointer: int) -> None:
        self._file = file
        self._at = pointer + self._read("I", pointer)

    def number(self, field: int, kind: str) -> int:
        at = self._find(field)
        return self._read(kind, at) if at else 0

    def numbers(self, field: int, kind: str) -> list[Any]:
        start, count = self._vector(field)
        return list(struct.unpack_from(f"<{count}{kind}", self._file, start))

    def table(self, field: int) -> "_Table | None":
        at = self._find(field)
        return _Table(self._file, at) if at else None

    def tables(self, field: int) -> "list[_Table]":
        start, count = self._vector(field)
        return [_Table(self._file, start + 4 * index) for index in range(count)]

    def _vector(self, field: int) -> tuple[int, int]:
        if not (at := self._find(field)):
            return 0, 0
        at += self._read("I", at)
        return at + 4, self._read("I", at)

    def _find(self, field: int) -> int:
        index, entry = self._at - self._read("i", self._at), 4 + 2 * field
        offset = self._read("H", index + entry) if entry < self._read("H", index) else 0
        return offset and self._at + offset

    def _read(self, kind: str, at: int) -> int:
        return int(struct.unpack_from("<" + kind, self._file, at)[0])


def operators(file: bytes) -> list[Operator]:
    """Those of the main graph, in the order in which they run."""
    model = _Table(file, 0)
    codes = [max(code.number(0, "b"), code.number(3, "i")) for code in model.tables(1)]
    buffers = [bytes(buffer.numbers(0, "B")) for buffer in model.tables(4)]
    graph = model.tables(2)[0]
    tensors = [_tensor(table, buffers) for table in graph.tables(0)]
    return [
        Operator(
            codes[table.number(0, "I")],
            [tensors[index] for index in table.numbers(1, "i")],
            [tensors[index] for index in table.numbers(2, "i")],
        )
        for table in graph.tables(3)
    ]


def _tensor(table: _Table, buffers: list[bytes]) -> Tensor:
    quantized = table.table(4)
    scales, zeros = (
        (quantized.numbers(2, "f"), quantized.numbers(3, "q")) if quantized else ([], [])
    )
    data = buffers[table.number(2, "I")]
    return Tensor(table.numbers(0, "i"), data, scales, zeros[0] if zeros else 0)
