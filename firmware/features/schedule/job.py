"""One job, and how its last run went."""

from typing import Any

from system import text

MAX_NAME_BYTES = 80
MAX_DETAIL_BYTES = 300
ALARM, TIMER, SNOOZE, APP = "alarm", "timer", "snooze", "app"  # Owners.
OK, FAILED, RUNNING = "ok", "failed", "running"


class Job:
    """`task` has `do` and that action's fields. `owner` marks a job that a system app keeps."""

    def __init__(self, id: int, trigger: dict[str, Any], task: dict[str, Any]) -> None:
        self.id = id
        self.trigger = trigger
        self.task = task
        self.name = ""
        self.owner = ""
        self.session_id = 0  # Where it was made, as is `address` if that was a chat service.
        self.address = ""
        self.sender = ""  # Who asked for it at `address`.
        self.grants: list[str] = []
        self.is_guest = False  # A guest asked for it, so its turns are a guest's.
        self.enabled = True
        self.since = 0  # What a delay or an interval counts from; 0 until the clock is set.
        self.next_run: int | None = None
        self.last_run: int | None = None
        self.result = ""  # ok, failed, running, interrupted, skipped_... or disabled_...
        self.detail = ""
        self.runs = 0
        self.misses = 0
        self.failures = 0  # In a row.

    @property
    def title(self) -> str:
        task = self.task
        subject = task.get("prompt") or task.get("tool") or task.get("app") or task["event_type"]
        return self.name or text.one_line(subject, MAX_NAME_BYTES)

    @property
    def repeats(self) -> bool:
        return bool(self.trigger["kind"] != "once")

    @property
    def is_timed(self) -> bool:
        return bool(self.trigger["kind"] != "on_event")

    @property
    def is_over(self) -> bool:
        return not (self.repeats or self.enabled or self.since)

    def note(self, result: str, detail: str) -> None:
        self.result = result
        self.detail = text.one_line(detail, MAX_DETAIL_BYTES)
