"""What app making declares, which safe mode reads too."""

from typing import TYPE_CHECKING

from system.events import EventKind
from system.stored import Stored

if TYPE_CHECKING:
    from agent.events import TurnEvent

NEEDS = ("scripts",)

PLANS = Stored("/flash/data/app_plans", version=1, ending=".json")  # Of the apps that were built.
PREVIOUS_SOURCES = Stored("/flash/data/app_previous", ending=".py")

PLAN_CHANGED: EventKind[TurnEvent] = EventKind("app_plan_changed")
