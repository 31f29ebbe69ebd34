"""An app's state on flash, stored so that a save each second hardly wears it.

Replacing a file erases a block of 4 KB. So the keys that changed since go to a second file, small
enough for LittleFS to keep in its folder's log, where a save takes a page or two of 256 bytes.
"""

import os
import time
from typing import Iterator

from apps.runtime import records, writing
from system import files

# For an app that keeps changing more than the second file holds. No person's play uses them up.
SPARE_BLOCKS = 600
BLOCK_EARNED_MS = 5000


class StateFile:
    """The two files. Values come and go as JSON, by key."""

    def __init__(self, app: str) -> None:
        self.is_untidy = False  # It has two files, and one block would hold it all.
        self._whole = records.state_file(app)
        self._recent = records.recent_state_file(app)
        self._base: dict[str, bytes] = {}  # What is in the whole file.
        self._stamp = ""  # Ties the recent changes to the whole file that they are changes of.
        self._credit_ms = SPARE_BLOCKS * BLOCK_EARNED_MS
        self._credited = time.ticks_ms()

    def load(self) -> dict[str, bytes]:
        whole, recent = self._whole.load(), self._recent.load()
        self._base, self._stamp = _encoded(whole.get("values", {})), whole.get("stamp", "")
        if not self._stamp or recent.get("stamp") != self._stamp:
            return self._base
        kept = {key: self._base[key] for key in self._base if key not in recent["deleted"]}
        return kept | _encoded(recent["values"])

    def save(self, values: dict[str, bytes], is_last: bool = False) -> Iterator[None] | None:
        """The steps that store them, or None if it has to wait. The last leaves one file."""
        blocks = 1 + size(values) // writing.BLOCK_BYTES
        changed = {key: values[key] for key in values if values[key] != self._base.get(key)}
        if self._stamp and size(changed) < files.INLINE_BYTES and (blocks > 1 or not is_last):
            deleted = [key for key in self._base if key not in values]
            data = self._record(self._stamp, changed, b',"deleted":' + writing.as_json(deleted))
            if len(data) <= files.INLINE_BYTES:
                self.is_untidy = blocks == 1
                return writing.in_steps(self._recent.path, data)
        return self._rewrite(values) if is_last or self._may_rewrite(blocks) else None

    def _rewrite(self, values: dict[str, bytes]) -> Iterator[None]:
        stamp = os.urandom(4).hex()
        files.make_folders(records.FOLDER)
        yield from writing.in_steps(self._whole.path, self._record(stamp, values))
        self._base, self._stamp, self.is_untidy = values, stamp, False
        files.remove(self._recent.path)

    def _record(self, stamp: str, values: dict[str, bytes], more: bytes = b"") -> bytes:
        head = writing.as_json({"version": self._whole.version, "stamp": stamp})[:-1]
        members = b",".join([writing.as_json(key) + b":" + values[key] for key in values])
        return b"".join((head, more, b',"values":{', members, b"}}"))

    def _may_rewrite(self, blocks: int) -> bool:
        now = time.ticks_ms()
        earned_ms = abs(time.ticks_diff(now, self._credited))
        self._credited = now
        self._credit_ms = min(self._credit_ms + earned_ms, SPARE_BLOCKS * BLOCK_EARNED_MS)
        if self._credit_ms < blocks * BLOCK_EARNED_MS:
            return False
        self._credit_ms -= blocks * BLOCK_EARNED_MS
        return True


def size(values: dict[str, bytes]) -> int:
    """In bytes, as one JSON object."""
    keys = writing.as_json(list(values))
    return len(keys) + len(values) + sum(map(len, values.values()))


def _encoded(values: dict[str, object]) -> dict[str, bytes]:
    return {key: writing.as_json(value) for key, value in values.items()}
