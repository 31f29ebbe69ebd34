"""Where each entry of the memory came from. An entry is known by its checksum, not its words."""

import asyncio
import binascii
import os

from memory import identity
from memory.search.terms import terms
from system import files, journal, jsontext, log
from system.errors import explain

FORMAT = 1
MAX_FILE_BYTES = 64 * 1024  # There are two files, and the older gives way.
_NEWER = identity.FOLDER + "/origins.jsonl"
_OLDER = identity.FOLDER + "/origins.old.jsonl"
_LINES_PER_SLICE = 32


def key(entry: str) -> int:
    return binascii.crc32(" ".join(entry.split()).encode()) >> 2  # A small int, on 32 bits.


def note(origins: dict[str, str]) -> None:
    """Takes the origin of each entry. The entries are saved already, so it never fails."""
    records = [{"version": FORMAT, "key": key(each), "from": origins[each]} for each in origins]
    try:
        if (files.size(_NEWER) or 0) >= MAX_FILE_BYTES:
            os.rename(_NEWER, _OLDER)
        if records:
            journal.append(_NEWER, *[jsontext.dumps(record) for record in records])
    except OSError as error:
        log.warning("An entry's origin was not saved. " + explain(error).message)


async def find(entries: list[str]) -> list[str]:
    """The origin of each, or "" where it is not known."""
    keys = [key(entry) for entry in entries]
    found = dict.fromkeys(keys, "")
    for path in (_OLDER, _NEWER):
        for count, line in enumerate(journal.forward(path)):
            record = journal.parse(line) or {}
            if isinstance(record.get("key"), int) and record["key"] in found:
                found[record["key"]] = str(record.get("from", ""))
            if count % _LINES_PER_SLICE == 0:
                await asyncio.sleep_ms(0)
    return [found[each] for each in keys]


async def carry(before: list[str], after: list[str]) -> None:
    """Gives each reworded entry the origin of the earlier one that it is most like."""
    earlier, carried = [], {}
    for entry, origin in zip(before, await find(before)):
        earlier.append((set(terms(entry)), origin))
        await asyncio.sleep_ms(0)
    for entry in after if earlier else ():
        said = set(terms(entry))
        shared, origin = max((len(said & words), origin) for words, origin in earlier)
        if origin and 2 * shared >= len(said) > 0:
            carried[entry] = origin
        await asyncio.sleep_ms(0)
    note(carried)
