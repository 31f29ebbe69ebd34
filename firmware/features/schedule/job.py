"""One job: when it runs, what it does, for whom, and how its last run went."""

from typing import TYPE_CHECKING, TypedDict

from agent.caller import GUEST, JOB, Caller
from system import text

if TYPE_CHECKING:
    from system.shapes import JsonIn

    class JobTrigger(TypedDict, total=False):
        """It has `kind`, and one field of that kind."""

        kind: str
        at: str
        in_sec: int
        cron_expr: str
        interval_sec: int
        trigger_event: str

    class JobTask(TypedDict, total=False):
        """It has `do`, which names a JobKind, and that kind's field."""

        do: str
        prompt: str
        title: str  # Of the card that rings.
        ring: bool  # It rings, as well as asking the agent.
        reads: list[str]  # What the calls that it is allowed would send.
        tool: str
        args: JsonIn
        event_type: str
        source: str  # A script's.
        digest: str  # Of the app's source, for which its grants were given.

    class Kept(TypedDict):
        """What a run of an agent job wrote down for the next."""

        text: str
        outside: list[str]  # What that run had read.
        is_private: bool

    class JobSource(TypedDict, total=False):
        caller: Caller
        session_id: int
        address: str
        sender: str

    class JobChanges(JobSource, total=False):
        task: JobTask
        name: str
        owner: str
        enabled: bool
        elapsed_s: int
        ringing: None

    class Ringing(TypedDict):
        """A card that nobody has answered yet."""

        at: int  # 0 if the clock was not set.
        cause: str
        is_missed: bool  # It only tells, with no sound.


MAX_NAME_BYTES = 80
MAX_TASK_BYTES = 4096
MAX_DETAIL_BYTES = 300
MAX_OUTPUT_BYTES = 4096
ORIGIN = "schedule"  # Of a job's caller.
ALARM, TIMER, SNOOZE, NOTICE = "alarm", "timer", "snooze", "notice"  # Owners.
OK, FAILED, RUNNING, WAITING, MISSED = "ok", "failed", "running", "waiting", "skipped_missed"
GRACE_S = 3600  # How late a run may start.
GIVEN_UP = "disabled_crashes"
_NOT_SUBJECTS = ("do", "title", "source", "digest")
_RING_TITLES = {ALARM: "Alarm", TIMER: "Timer"}


class Job:
    """Work for later. Its attributes are its stored record."""

    def __init__(self, id: int, trigger: JobTrigger, task: JobTask) -> None:
        self.id = id
        self.trigger = trigger
        self.task = task
        self.name = ""
        self.owner = ""  # Marks one that a page or a tool keeps, such as an alarm.
        self.caller = caller_for(JOB, [])
        self.session_id = 0  # Where it was made, as is `address` if that was a chat service.
        self.address = ""
        self.sender = ""  # Who asked for it at `address`.
        self.enabled = True
        self.since = 0  # What a delay or an interval counts from; 0 until the clock is set.
        self.elapsed_s = 0  # How much of a delay had passed when it was last paused or changed.
        self.next_run: int | None = None
        self.last_run: int | None = None
        self.result = ""  # ok, failed, waiting, running, interrupted, skipped_ or disabled_...
        self.detail = ""  # One line.
        self.output = ""  # The whole of it, if that is more.
        self.runs = 0
        self.misses = 0
        self.failures = 0  # In a row.
        self.failing_since = 0
        self.is_reported = False  # Its asker has been told of these failures.
        self.kept: Kept | None = None
        self.ringing: Ringing | None = None
        self.snoozes = 0  # The id of the job that this one rings again for.
        # Of a late run, in case the clock was wrong: `since`, when it was due, and the time.
        self.overtaken: tuple[int, int, int] | None = None

    @property
    def title(self) -> str:
        return self.name or text.one_line(subject(self.task), MAX_NAME_BYTES)

    @property
    def grants(self) -> list[str]:
        return self.caller.grants or []

    @property
    def repeats(self) -> bool:
        return self.trigger["kind"] != "once"

    @property
    def is_timed(self) -> bool:
        return self.trigger["kind"] != "on_event"

    @property
    def is_over(self) -> bool:
        return not (self.repeats or self.enabled or self.since or self.elapsed_s)

    @property
    def is_finished(self) -> bool:
        return self.is_over and bool(self.result or self.ringing)

    @property
    def is_timer(self) -> bool:
        """Whether Clock shows it as one. That goes by what it is, not by who set it."""
        return "in_sec" in self.trigger and self._is_plain and not self.is_finished

    @property
    def is_alarm(self) -> bool:
        """Likewise: it is for one time of day. Only those made in Clock stay once they are over."""
        minute_and_hour = "".join(self.trigger.get("cron_expr", "").split()[:2])
        is_timed = "at" in self.trigger or minute_and_hour.isdigit()
        return self.owner == ALARM or (is_timed and self._is_plain and not self.is_finished)

    @property
    def _is_plain(self) -> bool:
        is_words = self.task["do"] in ("remind", "agent") and not self.grants
        return is_words and self.owner in ("", ALARM, TIMER)

    @property
    def is_under_way(self) -> bool:
        return self.result in (WAITING, RUNNING)

    @property
    def is_passing(self) -> bool:
        """Whether it goes once it has rung, and been answered."""
        return self.owner in (TIMER, SNOOZE, NOTICE)

    @property
    def rings(self) -> bool:
        return self.task["do"] == "remind" or "ring" in self.task

    @property
    def is_a_features(self) -> bool:
        """Whether it rings a feature's words, such as an appointment's, which anyone may write."""
        is_own_title = self.ring_title == "Reminder" or self.ring_title in _RING_TITLES.values()
        return self.owner == NOTICE or (self.owner == SNOOZE and not is_own_title)

    @property
    def ring_title(self) -> str:
        return self.task.get("title") or _RING_TITLES.get(self.owner, "Reminder")

    @property
    def ring_words(self) -> str:
        """With its name, which tells one timer from another."""
        words = self.task["prompt"]
        return words if text.lower(self.name) in text.lower(words) else f"{self.name}: {words}"

    def note(self, result: str, detail: str) -> None:
        self.result = result
        self.detail = text.one_line(detail, MAX_DETAIL_BYTES)
        self.output = "" if detail == self.detail else text.clip(detail.strip(), MAX_OUTPUT_BYTES)


def caller_for(role: str, grants: list[str], person_id: int = 0) -> Caller:
    """Whom a job runs as, if someone in this role asked for it. A guest's stays a guest's."""
    return Caller(GUEST if role == GUEST else JOB, ORIGIN, grants, person_id)


def subject(task: JobTask) -> str:
    """The value of its kind's field, found without knowing the kind."""
    values = [value for key, value in task.items() if key not in _NOT_SUBJECTS]
    return "".join([value for value in values if isinstance(value, str)])
