"""What ai_tests declares, which safe mode reads too."""

from typing import TYPE_CHECKING

from system.events import EventKind
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from system.events import Empty

USAGE_FILE = Stored(SYSTEM + "/usage.json", version=1, is_portable=True)
PROBE: EventKind[Empty] = EventKind("probe")  # A probe began or ended.
USAGE: EventKind[Empty] = EventKind("usage")  # The counts or the last task changed.
