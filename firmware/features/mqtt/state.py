"""What the device publishes about itself."""

from typing import TYPE_CHECKING

from agent.events import TURN_FINISHED, TURN_STARTED
from drivers.events import BATTERY
from system.version import VERSION
from tools_registry.approvals import APPROVAL_REQUESTED, APPROVAL_RESOLVED

if TYPE_CHECKING:
    from agent.agent import Agent
    from drivers.events import BatteryState
    from system.shapes import JsonOut
    from tools_registry.approvals import Approvals

FOLLOWS = (TURN_STARTED, TURN_FINISHED, APPROVAL_REQUESTED, APPROVAL_RESOLVED, BATTERY)


class DeviceState:
    """The payload of the state topic. It changes only with the events in FOLLOWS."""

    def __init__(self, agent: Agent, approvals: Approvals, battery: BatteryState) -> None:
        self._agent = agent
        self._approvals = approvals
        self._battery = battery

    def describe(self) -> JsonOut:
        state = "busy" if self._agent.turns else "idle"
        return {
            "state": "waiting_user" if self._approvals.waiting else state,
            "battery": self._battery["percent"],
            "power": self._battery["state"],
            "fw": VERSION,
        }
