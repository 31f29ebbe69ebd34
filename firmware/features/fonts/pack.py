"""Keeps the screen's font pack the same as its file. Format: docs/reference/screen.md."""

import asyncio
import binascii
import struct
from typing import TYPE_CHECKING, BinaryIO, Iterator

from firmware.features.fonts.declared import FONT_PACK, PACK
from system import files
from system.errors import Failure, explain
from system.pacing import Pacer

if TYPE_CHECKING:
    from ui.shell import Shell

MAX_BYTES = 2 * 1024 * 1024
_PIECE_BYTES = 4096  # One block: to write it may take an erase.
_HEADER = "<4sIII"  # The mark, the version, and the font's size and CRC-32.
_HEADER_BYTES = 16
_MARK = b"TCFP"
_MAKE_AGAIN = "Make it again with “tabclaw fonts”."


class FontPack:
    """`state` is none, loading, ready, or failed with a `problem`."""

    def __init__(self, shell: Shell) -> None:
        self.state, self.problem = "none", ""
        self._shell = shell
        self._loading: asyncio.Task[None] | None = None
        files.watch(self._follow)
        if files.exists(PACK.path):
            self._follow(PACK.path, False)

    async def settled(self) -> None:
        await self._shell.events.until((FONT_PACK,), lambda: self.state != "loading")

    def _follow(self, path: str, only_grew: bool) -> None:
        if path == PACK.path:
            if self._loading:
                self._loading.cancel()
            self._loading = asyncio.create_task(self._load())
            self._enter("loading")

    async def _load(self) -> None:
        state, problem = "none", ""
        try:
            if files.exists(PACK.path):
                await self._read()
                state = "ready"
        except (Failure, OSError) as error:
            state, problem = "failed", explain(error).message
        if state != "ready":
            self._shell.display.reserve_pack(0)
        self._shell.measure_again()
        self._loading = None
        self._enter(state, problem)

    async def _read(self) -> None:
        with open(PACK.path, "rb") as file:
            pieces, is_font = checked_pieces(file), False
            if not self._shell.display.reserve_pack(_font_bytes(next(pieces))):
                raise Failure("no_memory", "There is too little memory for the font pack.")
            pacer = Pacer()
            for piece in pieces:
                is_font = self._shell.display.add_to_pack(piece)
                await pacer.rest()
        if not is_font:
            raise _damaged()

    def _enter(self, state: str, problem: str = "") -> None:
        self.state, self.problem = state, problem
        self._shell.events.emit(FONT_PACK, {"state": state})


def checked_pieces(file: BinaryIO) -> Iterator[bytes]:
    """A pack's header, then its font in pieces. Raises Failure unless all is as it should be."""
    header = file.read(_HEADER_BYTES)
    if len(header) < _HEADER_BYTES or not header.startswith(_MARK):
        raise Failure("not_a_pack", "That file is not a font pack.", _MAKE_AGAIN)
    _, version, left, wanted = struct.unpack(_HEADER, header)
    if version > PACK.version:
        raise Failure("newer_format", "That font pack is for a newer firmware.", _MAKE_AGAIN)
    if left > MAX_BYTES:
        raise Failure("too_large", f"A font pack has at most {MAX_BYTES >> 20} MB.")
    yield header
    found = 0
    while left and (piece := file.read(min(left, _PIECE_BYTES))):
        found, left = binascii.crc32(piece, found), left - len(piece)
        yield piece
    if left or found != wanted:
        raise _damaged()


def _font_bytes(header: bytes) -> int:
    return int(struct.unpack(_HEADER, header)[2])


def _damaged() -> Failure:
    return Failure("damaged", "The font pack is cut short or damaged.", _MAKE_AGAIN)
