"""The stored file and the event of the font pack."""

from typing import TYPE_CHECKING

from system.events import EventKind
from system.stored import Stored

if TYPE_CHECKING:
    from system.events import State

PACK = Stored("/flash/fonts.pack", version=1)
FONT_PACK: EventKind[State] = EventKind("font_pack")
