"""The events of the owner's apps."""

from typing import TYPE_CHECKING

from system.events import EventKind

if TYPE_CHECKING:
    from system.events import Empty, Named

    class RunState(Named):
        generation: int
        state: str


APP_STARTED: EventKind[RunState] = EventKind("app_started")
APP_READY: EventKind[RunState] = EventKind("app_ready")
APP_ENDED: EventKind[RunState] = EventKind("app_ended")
APP_DELETED: EventKind[Named] = EventKind("app_deleted")
APPS_CHANGED: EventKind[Empty] = EventKind("apps_changed")
