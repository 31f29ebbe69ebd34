"""The list of jobs. A change is on flash before it takes effect, or else does not happen."""

from typing import TYPE_CHECKING, Any, Iterable

from firmware.features.schedule import store, trigger
from firmware.features.schedule.job import ALARM, APP, TIMER, Job
from system import log
from system.errors import Failure, explain

if TYPE_CHECKING:
    from system.clock import Clock
    from system.events import Events

MAX_JOBS = 64
MAX_OWNED = {ALARM: 8, APP: 16, TIMER: 1}
MAX_FINISHED = 8  # One-off jobs that are kept to show how they went.
EVENTS = (
    "boot wifi_connected wifi_disconnected battery_low charger_connected charger_disconnected "
    "shake face_down lift person_detected"
)


class Jobs:
    def __init__(self, clock: Clock, events: Events) -> None:
        self._clock = clock
        self._events = events
        self._all = store.load()
        self._early: dict[int, int] = {}  # For jobs begun before the clock was set: the uptime.

    def all(self, owner: str | None = None) -> list[Job]:
        jobs = [self._all[id] for id in sorted(self._all)]
        return [job for job in jobs if owner in (None, job.owner)]

    def get(self, id: int) -> Job | None:
        return self._all.get(id)

    def event_names(self) -> list[str]:
        raised = {job.task["event_type"] for job in self._all.values() if job.task["do"] == "emit"}
        return EVENTS.split() + sorted(raised)

    def set_off_by(self, event: str) -> list[Job]:
        """The jobs that wait for it, those that wait for what they emit, and so on."""
        names, reached = [event], []
        for name in names:  # It grows meanwhile.
            for job in self.all():
                if job.trigger.get("trigger_event") == name:
                    reached.append(job)
                    if job.task.get("event_type", name) not in names:
                        names.append(job.task["event_type"])
        return reached

    def checked(self, fields: dict[str, Any]) -> dict[str, Any]:
        return trigger.checked(fields, self._clock, self.event_names())

    def add(self, when: dict[str, Any], task: dict[str, Any], **more: Any) -> Job:
        """`more` sets other attributes of the job."""
        when = self.checked(when)
        self._make_room(more.get("owner", ""))
        job = Job(store.new_id(max([0] + list(self._all))), when, task)
        self.change(job, **(more | {"trigger": when}))
        return job

    def change(self, job: Job, **changes: Any) -> None:
        """A new `trigger`, or enabling, plans the job afresh from now."""
        if "trigger" in changes or changes.get("enabled"):
            when = self.checked(changes["trigger"]) if "trigger" in changes else job.trigger
            if "at" in when:
                self.checked(when)
            changes |= self._plan(when, 0) | {"trigger": when, "enabled": True, "failures": 0}
        before = dict(job.__dict__)
        _assign(job, changes.items())
        try:
            store.save(job)
        except OSError:
            _assign(job, before.items())
            raise
        if "trigger" in changes and not self._clock.is_set:
            self._early[job.id] = self._clock.uptime_s()
        self._all[job.id] = job
        self._events.emit("jobs_changed", {})

    def remove(self, job: Job) -> None:
        store.erase(job)
        self._all.pop(job.id, None)
        self._early.pop(job.id, None)
        self._events.emit("jobs_changed", {})

    def record(self, job: Job, to_flash: bool = True) -> None:
        """Keeps what a run changed. A full flash must not silence a reminder."""
        try:
            if to_flash and job.id in self._all:
                store.save(job)
        except OSError as error:
            log.warning(f"job {job.id} was not saved: {explain(error).message}")
        self._events.emit("jobs_changed", {})

    def seconds_left(self, job: Job) -> int | None:
        """Until it is due, or None if nothing but an event or the clock can tell."""
        if not job.enabled:
            return None
        if self._clock.is_set:
            return None if job.next_run is None else job.next_run - self._clock.now()
        if job.owner == TIMER and job.id in self._early:  # A countdown needs no date.
            return self._early[job.id] + int(job.trigger["in_sec"]) - self._clock.uptime_s()
        return None

    def is_waiting_for_clock(self, job: Job) -> bool:
        return job.enabled and job.is_timed and self.seconds_left(job) is None

    def start_waiting_jobs(self) -> None:
        """Once the clock is set. A delay counts from when it was asked for, if that is known."""
        for job in self.all():
            if job.enabled and job.is_timed and job.next_run is None:
                uptime_s = self._clock.uptime_s()
                age_s = uptime_s - self._early.pop(job.id, uptime_s)
                _assign(job, self._plan(job.trigger, age_s).items())
                self.record(job)

    def _plan(self, when: dict[str, Any], age_s: int) -> dict[str, Any]:
        if not self._clock.is_set:
            return {"since": 0, "next_run": None}
        since = self._clock.now() - age_s
        next_run = trigger.next_after(when, since, since, self._clock.zone)
        return {"since": since, "next_run": next_run}

    def _make_room(self, owner: str) -> None:
        limit = MAX_OWNED.get(owner)
        if limit and len(self.all(owner)) >= limit:
            raise Failure("full", f"There are {limit} of these already. Delete one first.")
        finished = [job for job in self.all("") if job.is_over and job.result]
        finished.sort(key=lambda job: job.last_run or 0, reverse=True)
        room = MAX_JOBS - 1 - len(self._all) + len(finished)
        if room < 0:
            raise Failure("full", f"There are {MAX_JOBS} jobs already. Delete one first.")
        for job in finished[min(room, MAX_FINISHED) :]:
            self.remove(job)


def _assign(job: Job, changes: Iterable[tuple[str, Any]]) -> None:
    for key, value in changes:
        setattr(job, key, value)
