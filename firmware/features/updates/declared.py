"""The settings, stored file and events of updates."""

from typing import TYPE_CHECKING

from system.events import EventKind
from system.setting import Setting, address, whole
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from system.events import Empty, State

    class UpdateState(State):
        percent: int


IN_SAFE_MODE = True

UPDATE_FEED = Setting("update_feed", "", address)
UPDATE_TRIAL_S = Setting("update_trial_s", 30, whole(1, 3600))
UPDATE_WIFI_WAIT_S = Setting("update_wifi_wait_s", 180, whole(1, 3600))
LAST_UPDATE = Stored(SYSTEM + "/update.json", version=1)
UPDATE: EventKind[UpdateState] = EventKind("update")
KEYS_CHANGED: EventKind[Empty] = EventKind("keys_changed")
