"""The events of the flash's free space."""

from typing import TYPE_CHECKING

from system.events import Kind

if TYPE_CHECKING:
    from system.events import Text

    class StorageLow(Text):
        free_bytes: int

    class StorageFreed(Text):
        moved: int


STORAGE_LOW: Kind[StorageLow] = Kind("storage_low")
STORAGE_FREED: Kind[StorageFreed] = Kind("storage_freed")
