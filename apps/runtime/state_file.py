"""An app's state on flash, stored so that a save each second hardly wears it.

Replacing a file erases a block of 4 KB. So the keys that changed since go to a second file, small
enough for LittleFS to keep in its folder's log, where a save takes a page or two of 256 bytes.
"""

import os
import time

from apps.runtime import records
from system import files, jsontext

# For an app that keeps changing more than the second file holds. No person's play uses them up.
SPARE_REWRITES = 600
REWRITE_EARNED_MS = 5000


class StateFile:
    def __init__(self, app: str) -> None:
        self.has_recent = False
        self._whole = records.state_file(app)
        self._recent = records.recent_state_file(app)
        self._base: dict[str, str] = {}  # What this run last put in the whole file, as JSON.
        self._stamp = ""  # Ties the recent changes to the whole file that they are changes of.
        self._credit_ms = SPARE_REWRITES * REWRITE_EARNED_MS
        self._credited = time.ticks_ms()

    def load(self) -> dict[str, object]:
        whole, recent = self._whole.load(), self._recent.load()
        values: dict[str, object] = whole.get("values", {})
        if "stamp" in whole and recent.get("stamp") == whole["stamp"]:
            values = {key: values[key] for key in values if key not in recent["deleted"]}
            values |= recent["values"]
        return values

    def save(self, values: dict[str, object], is_last: bool = False) -> bool:
        """False if it has to wait. A run's first and last saves leave all in the one file."""
        encoded = _encoded(values)
        if self._stamp and not is_last and self._save_recent(values, encoded):
            return True
        if not (is_last or self._may_rewrite()):
            return False
        stamp = os.urandom(4).hex()
        files.make_folders(records.FOLDER)
        self._whole.save({"values": values, "stamp": stamp})
        self._base, self._stamp, self.has_recent = encoded, stamp, False
        files.remove(self._recent.path)
        return True

    def _save_recent(self, values: dict[str, object], encoded: dict[str, str]) -> bool:
        record = {
            "version": self._recent.version,
            "stamp": self._stamp,
            "values": {key: values[key] for key in values if encoded[key] != self._base.get(key)},
            "deleted": [key for key in self._base if key not in values],
        }
        data = jsontext.dumps(record).encode()
        if len(data) > files.INLINE_BYTES:
            return False
        files.overwrite(self._recent.path, data)
        self.has_recent = True
        return True

    def _may_rewrite(self) -> bool:
        now = time.ticks_ms()
        earned_ms = abs(time.ticks_diff(now, self._credited))
        self._credited = now
        self._credit_ms = min(self._credit_ms + earned_ms, SPARE_REWRITES * REWRITE_EARNED_MS)
        if self._credit_ms < REWRITE_EARNED_MS:
            return False
        self._credit_ms -= REWRITE_EARNED_MS
        return True


def _encoded(values: dict[str, object]) -> dict[str, str]:
    return {key: jsontext.dumps(value) for key, value in values.items()}
