"""The scheduler's stored files and events."""

from typing import TYPE_CHECKING

from system.events import EventKind
from system.stored import SYSTEM, Stored

if TYPE_CHECKING:
    from system.events import Empty, Text

    class JobFinished(Text):
        job_id: int
        result: str

    class Reminder(Text):
        title: str
        cause: str


JOBS = Stored(SYSTEM + "/jobs", version=1, ending=".json", is_portable=True)

JOBS_CHANGED: EventKind[Empty] = EventKind("jobs_changed")
JOB_FINISHED: EventKind[JobFinished] = EventKind("job_finished")
REMINDER: EventKind[Reminder] = EventKind("reminder")  # It rings.
