"""What lights a sleeping screen, besides a finger: only that which needs the owner."""

from typing import TYPE_CHECKING, Callable

from agent.caller import AT_DEVICE, ON_CABLE
from agent.events import TURN_FINISHED, TURN_STARTED
from apps.runtime.events import APP_STARTED
from drivers.events import GESTURE
from firmware.features.power.declared import LIFT_TO_WAKE
from system.events import SETTINGS_CHANGED
from tools_registry.approvals import APPROVAL_REQUESTED

if TYPE_CHECKING:
    from agent.events import TurnFinished, TurnStarted
    from drivers.imu.motion import Motion
    from system.events import Events, Named
    from system.settings import Settings

_WITHIN_SIGHT = (AT_DEVICE.origin, ON_CABLE.origin)


class Waking:
    """Calls `wake` for an approval, an app, a lift, and a turn of someone who is at the device."""

    def __init__(
        self, wake: Callable[[], object], imu: Motion, settings: Settings, events: Events
    ) -> None:
        self._wake = wake
        self._imu = imu
        self._settings = settings
        self._watched: set[int] = set()
        events.after((APPROVAL_REQUESTED, APP_STARTED), wake)
        events.on(TURN_STARTED, self._on_start)
        events.on(TURN_FINISHED, self._on_finish)
        events.on(GESTURE, self._on_gesture)
        events.after((SETTINGS_CHANGED,), self._follow_setting)
        self._follow_setting()

    def _on_start(self, turn: TurnStarted) -> None:
        if turn["origin"] in _WITHIN_SIGHT:
            self._watched.add(turn["request_id"])
            self._wake()

    def _on_finish(self, turn: TurnFinished) -> None:
        if turn["request_id"] in self._watched:
            self._watched.remove(turn["request_id"])
            self._wake()

    def _on_gesture(self, gesture: Named) -> None:
        if gesture["name"] == "lift" and self._settings[LIFT_TO_WAKE]:
            self._wake()

    def _follow_setting(self) -> None:
        self._imu.keep_on(self, self._settings[LIFT_TO_WAKE])
