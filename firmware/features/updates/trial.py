"""A new image's one boot in which to prove itself, and the record of how that ended.

The bootloader returns to the old image at any reset before the new one is marked valid.
"""

import asyncio
from typing import TYPE_CHECKING, TypedDict, cast

from esp32 import Partition

from firmware.features.updates.declared import LAST_UPDATE, UPDATE_TRIAL_S, UPDATE_WIFI_WAIT_S
from system import log
from system.errors import explain
from system.version import VERSION

if TYPE_CHECKING:
    from firmware.attempt import Attempt
    from firmware.features.updates.slot import SpareSlot
    from system.settings import Settings
    from system.wifi import Wifi

    class UpdateRecord(TypedDict, total=False):
        to: str
        slot: str
        outcome: str  # switching, trial, installed or rolled_back
        reason: str


_LOOK_EVERY_MS = 250
_INTERRUPTED = "The device restarted or lost power before the update was complete."


class UpdateTrial:
    def __init__(
        self, attempt: Attempt, settings: Settings, wifi: Wifi, stopped: list[str]
    ) -> None:
        self.record = cast("UpdateRecord", LAST_UPDATE.load())
        self._attempt = attempt
        self._settings = settings
        self._wifi = wifi
        self._stopped = stopped
        attempt.is_on_trial = self.is_running

    @property
    def is_running(self) -> bool:
        return self.record.get("outcome") in ("switching", "trial")

    def begin(self, version: str, slot: SpareSlot) -> None:
        """Restarts into the slot's image."""
        earlier = self.record
        self._save({"to": version, "slot": slot.label, "outcome": "switching"})
        try:
            slot.switch()
        except Exception:
            self._save(earlier)
            raise
        self._attempt.restart()

    async def settle(self) -> None:
        """Ends the update that the last boot began. Does not return if this image must go."""
        attempt, record = self._attempt, self.record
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
        if self.record["to"] != VERSION:
            return f"The image holds version {VERSION}."
        trial_ms = self._settings[UPDATE_TRIAL_S] * 1000
        patience_ms = self._settings[UPDATE_WIFI_WAIT_S] * 1000
        waited_ms, has_joined = 0, False
        while waited_ms < trial_ms or not has_joined:
            await asyncio.sleep_ms(_LOOK_EVERY_MS)
            waited_ms += _LOOK_EVERY_MS
            has_joined = has_joined or self._wifi.state == "online"
            if self._stopped:
                return f"A fault stopped its {self._stopped[0]}."
            if waited_ms >= patience_ms and not has_joined:
                return "It could not join Wi-Fi."
        return ""

    def _save(self, record: UpdateRecord) -> None:
        LAST_UPDATE.save(record)
        self.record = record
        self._attempt.is_on_trial = self.is_running
