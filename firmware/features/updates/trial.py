"""A new image's one boot in which to prove itself, and the record of how that ended.

The bootloader returns to the old image at any reset before the new one is marked valid.
"""

import asyncio
from typing import TYPE_CHECKING, Any

from esp32 import Partition

from system import files, log
from system.errors import explain
from system.stored import SYSTEM
from system.version import VERSION

if TYPE_CHECKING:
    from firmware.parts import Parts

FORMAT = 1
PATH = SYSTEM + "/update.json"
_LOOK_EVERY_MS = 250
_INTERRUPTED = "The device restarted or lost power before the update was complete."


class Trial:
    """`record` has `to`, `slot` and `outcome`: switching, trial, installed or rolled_back."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.record = files.load_or_set_aside(PATH, FORMAT) or {}

    @property
    def is_running(self) -> bool:
        return self.record.get("outcome") in ("switching", "trial")

    def expect(self, version: str, slot: str) -> None:
        self._save({"to": version, "slot": slot, "outcome": "switching"})

    def restore(self, record: dict[str, Any]) -> None:
        """Takes back `expect`."""
        self._save(record)

    async def settle(self) -> None:
        """Ends the update that the last boot began. Does not return if this image must go."""
        attempt, record = self._parts.attempt, self.record
        is_new_slot = Partition(Partition.RUNNING).info()[4] == record["slot"]
        if is_new_slot and record["outcome"] == "switching":
            try:
                self._save(record | {"outcome": "trial"})
                problem = await self._problem()
                if not problem:
                    Partition.mark_app_valid_cancel_rollback()
            except OSError as error:
                problem = explain(error).message
            if problem:
                attempt.fail(problem)
        if is_new_slot and record["to"] == VERSION:
            log.info(f"Updated to {VERSION}")
            self._save(record | {"outcome": "installed"})
        else:
            reason = attempt.reason or _INTERRUPTED
            log.warning(f"The update to {record['to']} was undone. {reason}")
            self._save(record | {"outcome": "rolled_back", "reason": reason})

    async def _problem(self) -> str:
        """Healthy is: every service runs for a while, and the next update could be fetched."""
        parts = self._parts
        if self.record["to"] != VERSION:
            return f"The image holds version {VERSION}."
        trial_ms = parts.settings.get("update_trial_s") * 1000
        patience_ms = parts.settings.get("update_wifi_wait_s") * 1000
        waited_ms, has_joined = 0, False
        while waited_ms < trial_ms or not has_joined:
            await asyncio.sleep_ms(_LOOK_EVERY_MS)
            waited_ms += _LOOK_EVERY_MS
            has_joined = has_joined or parts.wifi.state == "online"
            if parts.stopped:
                return f"A fault stopped its {parts.stopped[0]}."
            if waited_ms >= patience_ms and not has_joined:
                return "It could not join Wi-Fi."
        return ""

    def _save(self, record: dict[str, Any]) -> None:
        files.save_record(PATH, FORMAT, record)
        self.record = record
