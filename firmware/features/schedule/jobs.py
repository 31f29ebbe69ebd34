"""The list of jobs. A change is on flash before it takes effect, or else does not happen."""

from typing import TYPE_CHECKING, Mapping, Unpack

from firmware.features.schedule import device_events, store, trigger
from firmware.features.schedule.declared import JOBS_CHANGED
from firmware.features.schedule.job import ALARM, TIMER, Job
from system import log
from system.errors import Failure, explain
from system.text import lower

if TYPE_CHECKING:
    from firmware.features.schedule.job import JobChanges, JobTask, JobTrigger
    from system.clock import Clock
    from system.events import Events

    Fields = Mapping[str, object]

MAX_JOBS = 64
MAX_FINISHED = 8  # One-off jobs that are kept to show how they went.


class Jobs:
    def __init__(self, clock: Clock, events: Events) -> None:
        self.clock = clock
        self.limits = {ALARM: 8, TIMER: 1}  # How many an owner may keep.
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
        return device_events.NAMES.split() + sorted(raised)

    def set_off_by(self, event: str) -> list[Job]:
        """The jobs that wait for it, those that wait for what they emit, and so on."""
        names, reached = [event], []
        for name in names:  # It grows meanwhile.
            for job in self.all():
                if lower(job.trigger.get("trigger_event", "")) == lower(name):
                    reached.append(job)
                    if job.task.get("event_type", name) not in names:
                        names.append(job.task["event_type"])
        return reached

    def checked(self, fields: Fields) -> JobTrigger:
        return trigger.checked(fields, self.clock, self.event_names())

    def add(self, when: Fields, does: JobTask, **more: Unpack[JobChanges]) -> Job:
        checked = self.checked(when)
        self._make_room(more.get("owner", ""))
        job = Job(store.new_id(max([0] + list(self._all))), checked, does)
        self.change(job, checked, **more)
        return job

    def change(self, job: Job, when: Fields | None = None, **changes: Unpack[JobChanges]) -> None:
        """A new trigger in `when`, or enabling, plans the job afresh from now."""
        is_afresh = when or changes.get("enabled")
        planned = self.checked(when) if when else job.trigger
        if is_afresh and "at" in planned:  # It may have passed meanwhile.
            self.checked(planned)
        before = dict(job.__dict__)
        _assign(job, changes)
        if is_afresh:
            job.trigger, job.enabled, job.failures = planned, True, 0
            self._plan(job, 0)
        try:
            store.save(job)
        except OSError:
            _assign(job, before)
            raise
        if is_afresh and not self.clock.is_set:
            self._early[job.id] = self.clock.uptime_s()
        self._all[job.id] = job
        self._events.emit(JOBS_CHANGED, {})

    def remove(self, job: Job) -> None:
        store.erase(job)
        self._all.pop(job.id, None)
        self._early.pop(job.id, None)
        self._events.emit(JOBS_CHANGED, {})

    def record(self, job: Job, to_flash: bool = True) -> None:
        """Keeps what a run changed. A full flash must not silence a reminder."""
        try:
            if to_flash and job.id in self._all:
                store.save(job)
        except OSError as error:
            log.warning(f"job {job.id} was not saved: {explain(error).message}")
        self._events.emit(JOBS_CHANGED, {})

    def seconds_left(self, job: Job) -> int | None:
        """Until it is due, or None if nothing but an event or the clock can tell."""
        if not job.enabled:
            return None
        if self.clock.is_set:
            return None if job.next_run is None else job.next_run - self.clock.now()
        if job.owner == TIMER and job.id in self._early:  # A countdown needs no date.
            return self._early[job.id] + job.trigger["in_sec"] - self.clock.uptime_s()
        return None

    def is_waiting_for_clock(self, job: Job) -> bool:
        return job.enabled and job.is_timed and self.seconds_left(job) is None

    def start_waiting_jobs(self) -> None:
        """Once the clock is set. A delay counts from when it was asked for, if that is known."""
        for job in self.all():
            if job.enabled and job.is_timed and job.next_run is None:
                uptime_s = self.clock.uptime_s()
                self._plan(job, uptime_s - self._early.pop(job.id, uptime_s))
                self.record(job)

    def _plan(self, job: Job, age_s: int) -> None:
        job.since, job.next_run = 0, None
        if self.clock.is_set:
            job.since = self.clock.now() - age_s
            job.next_run = trigger.next_after(job.trigger, job.since, job.since, self.clock.zone)

    def _make_room(self, owner: str) -> None:
        limit = self.limits.get(owner)
        if limit and len(self.all(owner)) >= limit:
            raise Failure("full", f"There are {limit} of these already. Delete one first.")
        finished = [job for job in self.all("") if job.is_over and job.result]
        finished.sort(key=lambda job: job.last_run or 0, reverse=True)
        room = MAX_JOBS - 1 - len(self._all) + len(finished)
        if room < 0:
            raise Failure("full", f"There are {MAX_JOBS} jobs already. Delete one first.")
        for job in finished[min(room, MAX_FINISHED) :]:
            self.remove(job)


def _assign(job: Job, changes: Fields) -> None:
    for key, value in changes.items():
        setattr(job, key, value)
