"""The memory's setting and stored file."""

from system.setting import Setting, flag
from system.stored import Stored

CONSOLIDATE_MEMORY = Setting("consolidate_memory", True, flag)
CONSOLIDATED = Stored("/flash/memory/consolidated.json", version=1)  # How far into each note.
