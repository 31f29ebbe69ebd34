"""What notify needs, and its event."""

from typing import TYPE_CHECKING

from system.events import EventKind

if TYPE_CHECKING:
    from system.events import Text

    class Notification(Text):
        title: str


NEEDS = ("schedule",)

NOTIFICATION: EventKind[Notification] = EventKind("notification")
