"""The events of the flash's free space."""

from typing import TYPE_CHECKING

from system.events import EventKind

if TYPE_CHECKING:
    from system.events import Text

    class StorageLow(Text):
        free_bytes: int

    class StorageFreed(Text):
        moved: int


STORAGE_LOW: EventKind[StorageLow] = EventKind("storage_low")
STORAGE_FREED: EventKind[StorageFreed] = EventKind("storage_freed")
