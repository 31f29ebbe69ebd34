"""The calendars' stored files, setting and events."""

from typing import TYPE_CHECKING

from system.events import EventKind
from system.sealed import Sealed
from system.setting import Setting, whole
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from system.events import Empty

NEEDS = ("schedule",)

CALENDARS = Sealed(SYSTEM + "/calendars.json", 1, ["calendars/*/access"], "Calendars")
EVENTS = Stored(SYSTEM + "/calendar", 1, ending=".events")
RUNG = Stored(SYSTEM + "/calendar/rung.json", 1)

MAX_OFFSET = 2000  # Into a list of events.
MAX_REMINDER_MIN = 1440
# For a timed event that has no reminder of its own. 0 is none.
REMINDER_MIN = Setting("calendar_reminder_min", 0, whole(0, MAX_REMINDER_MIN))

CALENDARS_CHANGED: EventKind[Empty] = EventKind("calendars_changed")
UPCOMING_CHANGED: EventKind[Empty] = EventKind("upcoming_changed")
