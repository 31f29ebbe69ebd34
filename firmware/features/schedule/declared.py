"""What the scheduler declares, which safe mode reads too."""

from system.stored import SYSTEM, Stored

JOBS = Stored(SYSTEM + "/jobs", version=1, ending=".json", is_portable=True)
