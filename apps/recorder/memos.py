"""Memos on the card: the recording of one, and the recovery of what an interruption left."""

import os
from typing import IO, TYPE_CHECKING

from apps.files import listing, wav
from system import files
from system.card import RECORDINGS, ROOT

if TYPE_CHECKING:
    from drivers.audio.path import Audio, Microphone
    from system.card import Card
    from system.clock import Clock

OWNER = "Recorder"
FOLDER = RECORDINGS
PREFIX = "Memo "
RATE = 16000
BYTES_PER_S = 2 * RATE
MAX_SECONDS = 2 * 3600
PIECE_BYTES = BYTES_PER_S // 8
SYNC_BYTES = 2 * BYTES_PER_S  # The most that a power cut can lose.
_DRAFT = ".wav.tmp"


class Take:
    """One recording. However `run` ends, what was heard is kept."""

    def __init__(self, card: "Card", audio: "Audio", clock: "Clock") -> None:
        self.microphone: Microphone = audio.record(OWNER, RATE)
        self.size = 0
        self.lost_bytes = 0
        self.should_stop = False
        self._card = card
        self._name = PREFIX + clock.iso()[:19].replace("T", " ").replace(":", ".")

    @property
    def seconds(self) -> int:
        return self.size // BYTES_PER_S

    async def run(self) -> None:
        with self._card, self.microphone:
            files.make_folders(FOLDER)
            stem = _free_stem(f"{FOLDER}/{self._name}", ".wav", _DRAFT)
            file = open(stem + _DRAFT, "xb")  # noqa: SIM115
            try:
                await self._stream(file)
            finally:
                file.close()
                _seal(stem)

    async def _stream(self, file: IO[bytes]) -> None:
        piece = bytearray(PIECE_BYTES)
        file.write(wav.mono_header(RATE, 0))
        while not self.should_stop and self.seconds < MAX_SECONDS:
            await self.microphone.read_into(piece)
            self.size += file.write(piece)
            self.lost_bytes = self.microphone.lost_bytes
            if self.size % SYNC_BYTES == 0:
                file.flush()


async def recover(card: "Card", audio: "Audio") -> int:
    """Gives how many memos it made."""
    drafts, count = await listing.read(card, FOLDER, (_DRAFT,)), 0
    with card:
        for index in range(0 if audio.owner == OWNER else len(drafts)):
            name = drafts[index].name
            count += _seal(f"{FOLDER}/{name[: -len(_DRAFT)]}")
    return count


def _seal(stem: str) -> bool:
    """Puts the size in a draft's header, and renames it. False if that made no memo."""
    draft = stem + _DRAFT
    size = (files.size(draft) or 0) - wav.HEADER_BYTES
    if size < 2:
        files.remove(draft)
        return False
    if files.size(stem + ".wav") == size + wav.HEADER_BYTES:
        # A rename was cut short, and left two names for one file. Removing either would free the
        # other's clusters, so this one goes where nothing on the device deletes.
        os.rename(draft, _free_stem(ROOT + "/.twin", ""))
        return False
    header = wav.mono_header(RATE, size - size % 2)
    with open(draft, "r+b") as file:
        if file.read(len(header))[8:40] != header[8:40]:
            return False  # Another program's.
        file.seek(0)
        file.write(header)
    os.rename(draft, _free_stem(stem, ".wav") + ".wav")
    return True


def _free_stem(wanted: str, *endings: str) -> str:
    """`wanted`, or that and a number, such that it is free with each of the endings."""
    stem, count = wanted, 1
    while any(files.exists(stem + ending) for ending in endings):
        count += 1
        stem = f"{wanted} {count}"
    return stem
