"""Writes the module `pinyin_tables`, from Rime's edition of Android's pinyin dictionary.

It has every character of the built-in font, and the commonest words that fit.
ui/pinyin/dictionary.py gives the layout.
"""

import hashlib
import math
import struct
import tarfile
import tempfile
import urllib.request
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from tabclaw import fetching, paths
from tabclaw.errors import UserError
from tabclaw.generate import fonts
from tabclaw.progress import exclusively, say

FILE = "pinyin_simp.dict.yaml"
SHA256 = "e341598343a0f0f2035bb1aafc34a7f3bb7887deeecb3f60796262aaa2983e6b"
DEBIAN_PACKAGE = "rime-pinyin-simp"
UPSTREAM_URL = (
    "https://raw.githubusercontent.com/rime/rime-pinyin-simp/"
    f"0c6861ef7420ee780270ca6d993d18d4101049d0/{FILE}"
)
WORD_BYTES = 46_000
LONGEST_WORD = 4
_MAX_READINGS, _MAX_RANK, _MAX_COST = 4096, 63, 63
_RARE_READING = 4  # Below this weight, a character keeps only its commonest reading.


class Word(NamedTuple):
    text: str
    syllables: tuple[str, ...]
    weight: int


def write(folder: Path) -> None:
    # Constant bytes stay in flash, and are searched there.
    names, tables = pack(_words())
    (folder / "pinyin_tables.py").write_text(f"SYLLABLES = {names!r}\nTABLES = {tables!r}\n")


def pack(words: list[Word]) -> tuple[bytes, tuple[tuple[bytes, bytes], ...]]:
    """`words` come commonest first."""
    total = sum(word.weight for word in words)

    def cost(word: Word) -> int:
        return min(_MAX_COST, round(2 * math.log2(total / (word.weight + 1))))

    readings = _readings(words)
    syllables = sorted({each.syllables[0] for each in readings})
    numbers = {(each.text, each.syllables[0]): number for number, each in enumerate(readings)}
    tables: list[dict[str, list[bytes]]] = [
        {syllable: [] for syllable in syllables} for _ in range(LONGEST_WORD)
    ]
    firsts: dict[str, int] = {}
    for number, each in enumerate(readings):
        firsts.setdefault(each.syllables[0], number)
        tables[0][each.syllables[0]].append(struct.pack(">HB", ord(each.text), cost(each)))

    room = WORD_BYTES
    for word in words:
        parts = list(zip(word.text, word.syllables))
        if not 1 < len(parts) <= LONGEST_WORD or any(part not in numbers for part in parts):
            continue
        first, second, *rest = (numbers[part] for part in parts)
        rank = first - firsts[word.syllables[0]]
        entry = (second << 12 | rank << 6 | cost(word)).to_bytes(3) + _shorts(rest)
        if rank <= _MAX_RANK and len(entry) <= room:
            room -= len(entry)
            tables[len(parts) - 1][word.syllables[0]].append(entry)
    for table in tables[1:]:
        for group in table.values():
            group.sort()
    names = "".join(f" {syllable:6}" for syllable in syllables) + " "
    return names.encode(), tuple(_joined(list(table.values())) for table in tables)


def _readings(words: list[Word]) -> list[Word]:
    """The font's characters, by syllable and then commonest first."""
    drawn, seen, readings = set(fonts.common_chinese()), set(), []
    for word in words:
        is_typed = word.text in drawn and set(word.syllables[0]) & set("aeiouv")
        if is_typed and (word.weight >= _RARE_READING or word.text not in seen):
            seen.add(word.text)
            readings.append(word)
    if len(readings) > _MAX_READINGS:
        raise ValueError(f"{len(readings)} readings do not fit in 12 bits")
    return sorted(readings, key=lambda each: each.syllables)


def _joined(groups: list[list[bytes]]) -> tuple[bytes, bytes]:
    starts = [0, *accumulate(map(len, groups))]
    return _shorts(starts), b"".join(entry for group in groups for entry in group)


def _shorts(numbers: list[int]) -> bytes:
    return struct.pack(f">{len(numbers)}H", *numbers)


def _words() -> list[Word]:
    rows = [line.split("\t") for line in _dictionary().splitlines() if "\t" in line]
    words = [Word(text, tuple(spelling.split()), int(weight)) for text, spelling, weight in rows]
    return sorted(words, key=lambda word: -word.weight)


def _dictionary() -> str:
    file = paths.CACHE / "pinyin" / SHA256[:16]
    with exclusively(file.parent / "lock"):
        if not file.exists():
            say("Fetching the pinyin dictionary")
            with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
                fetched = _fetch(Path(scratch))
                if hashlib.sha256(fetched.read_bytes()).hexdigest() != SHA256:
                    raise UserError(f"The {FILE} that came is not the pinned one.")
                fetched.rename(file)
    return file.read_text(encoding="utf-8")


def _fetch(work: Path) -> Path:
    """From where MicroPython's source comes: Debian's archive if this computer has it."""
    if mirror := fetching.debian_mirror():
        fetching.from_debian(mirror, work, DEBIAN_PACKAGE)
        with tarfile.open(next(work.glob("*.orig.tar.*"))) as archive:
            for member in archive:
                if member.name.endswith(FILE) and (content := archive.extractfile(member)):
                    (work / FILE).write_bytes(content.read())
        return work / FILE
    try:
        return Path(urllib.request.urlretrieve(UPSTREAM_URL, work / FILE)[0])
    except OSError as error:
        raise UserError(f"Could not download {UPSTREAM_URL}: {error}.") from error
