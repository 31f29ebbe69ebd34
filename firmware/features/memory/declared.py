"""What the memory declares, which safe mode reads too."""

from system.setting import Setting, flag

CONSOLIDATE_MEMORY = Setting("consolidate_memory", True, flag)
