"""The events of the owner's apps."""

from typing import TYPE_CHECKING

from system.events import Kind

if TYPE_CHECKING:
    from system.events import Empty, Named

    class RunState(Named):
        generation: int
        state: str


APP_STARTED: Kind[RunState] = Kind("app_started")
APP_READY: Kind[RunState] = Kind("app_ready")
APP_ENDED: Kind[RunState] = Kind("app_ended")
APP_DELETED: Kind[Named] = Kind("app_deleted")
APPS_CHANGED: Kind[Empty] = Kind("apps_changed")
