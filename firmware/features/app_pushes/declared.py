"""What app pushes declares, which safe mode reads too."""

from typing import TYPE_CHECKING

from system.events import EventKind
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from system.events import Named, State

    class PackageState(Named, State):
        """`state` is "waiting", "installed" or "discarded"."""


NEEDS = ("app_making",)

MAX_PACKAGE_BYTES = 576 * 1024  # The largest app, not compressed at all, with its names.

HISTORY = Stored(SYSTEM + "/packages.json", version=1)
PACKAGES_CHANGED: EventKind[PackageState] = EventKind("packages_changed")
