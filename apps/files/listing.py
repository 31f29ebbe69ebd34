"""The names in one folder of the card, in order."""

import asyncio
from typing import TYPE_CHECKING

from apps.files.policy import SYSTEM_NAMES
from system.text import lower

if TYPE_CHECKING:
    from system.card import Card

MAX_ENTRIES = 10_000
_NAMES_PER_PAUSE = 64


class Entry:
    def __init__(self, record: str) -> None:
        key, self.name, size = record.split("\t")
        self.is_folder = key[0] == "0"
        self.size = int(size)


class Listing:
    """A folder's entries: folders first, whatever the letter case. `is_cut` if it holds more."""

    def __init__(self, records: list[str], is_cut: bool = False) -> None:
        self._records = records  # A string each, which sorts as it is and takes the least heap.
        self.is_cut = is_cut

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: int) -> Entry:
        return Entry(self._records[index])

    def matching(self, text: str) -> "Listing":
        text = lower(text.strip())
        if not text:
            return self
        return Listing([each for each in self._records if text in each[1 : each.find("\t")]])

    def newest_first(self, prefix: str) -> "Listing":
        """Files named `prefix` and their time, then those that a person has named."""
        prefix = "1" + prefix.lower()
        start, end = _place(self._records, prefix), _place(self._records, prefix + "\x7f")
        dated = self._records[start:end]
        dated.reverse()
        return Listing(dated + self._records[:start] + self._records[end:], self.is_cut)


async def read(card: "Card", folder: str, endings: tuple[str, ...] = ()) -> Listing:
    """With `endings`, only the files that have one."""
    records: list[str] = []
    with card:
        for seen, (name, is_folder, size) in enumerate(card.entries(folder)):
            if seen % _NAMES_PER_PAUSE == _NAMES_PER_PAUSE - 1:
                await asyncio.sleep_ms(0)
            key = lower(name)
            is_hidden = key[0] == "." or key in SYSTEM_NAMES
            if is_hidden or (endings and (is_folder or not key.endswith(endings))):
                continue
            if len(records) == MAX_ENTRIES:
                return Listing(records, is_cut=True)
            record = f"{0 if is_folder else 1}{key}\t{name}\t{size}"
            # MicroPython's sort cannot pause, and is quadratic on names that come in order.
            is_last = not records or record > records[-1]
            records.insert(len(records) if is_last else _place(records, record), record)
    return Listing(records)


def _place(records: list[str], record: str) -> int:
    low, high = 0, len(records)
    while low < high:
        middle = (low + high) // 2
        if records[middle] < record:
            low = middle + 1
        else:
            high = middle
    return low
