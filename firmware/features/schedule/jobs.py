"""The list of jobs. A change is on flash before it takes effect, or else does not happen."""

from typing import TYPE_CHECKING, Callable, Mapping, Unpack

from firmware.features.schedule import device_events, store, trigger
from firmware.features.schedule.declared import JOBS_CHANGED
from firmware.features.schedule.job import ALARM, NOTICE, SNOOZE, TIMER, Job
from system import files, log
from system.dates import DAY_S
from system.errors import Failure, explain
from system.text import lower

if TYPE_CHECKING:
    from firmware.features.schedule.job import JobChanges, JobTask, JobTrigger
    from system.clock import Clock
    from system.events import Events

    Fields = Mapping[str, object]

MAX_JOBS = 64
MAX_FINISHED = 8  # One-off jobs that are kept to show how they went.
MAX_NOTICES = 8
_OVERTAKEN_KEPT_S = 7 * DAY_S  # Time for a wrong clock to be put right.


class Jobs:
    def __init__(self, clock: Clock, events: Events) -> None:
        self.clock = clock
        self.limits = {ALARM: 8, TIMER: 8}  # How many an owner may keep.
        self.on_erase: Callable[[Job], None] = lambda job: None
        self._events = events
        self._all = store.load()
        self._begun: dict[int, int] = {}  # For jobs that were planned since boot: the uptime.

    def all(self, owner: str | None = None) -> list[Job]:
        jobs = [self._all[id] for id in sorted(self._all)]
        return [job for job in jobs if owner in (None, job.owner)]

    def get(self, id: int) -> Job | None:
        return self._all.get(id)

    def snoozes_of(self, job: Job) -> list[Job]:
        return [other for other in self.all(SNOOZE) if other.snoozes == job.id]

    def is_planned_since_boot(self, job: Job) -> bool:
        return job.id in self._begun

    def event_names(self) -> list[str]:
        raised = {job.task["event_type"] for job in self._all.values() if job.task["do"] == "emit"}
        return device_events.NAMES.split() + self.feature_events() + sorted(raised)

    def feature_events(self) -> list[str]:
        return [name for names in self._events.trigger_names for name in names()]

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
        job = Job(store.new_id(self._last_id), checked, does)
        self.change(job, checked, **more)
        return job

    def change(self, job: Job, when: Fields | None = None, **changes: Unpack[JobChanges]) -> None:
        """A new trigger in `when`, or enabling, plans the job afresh from now.

        A paused job stays paused, but a new time gives one that has finished another run.
        A delay goes on from where it was paused.
        """
        is_afresh = when or changes.get("enabled")
        planned = self.checked(when) if when else job.trigger
        if is_afresh and "at" in planned:  # It may have passed meanwhile.
            self.checked(planned)
        before = dict(job.__dict__)
        elapsed_s = 0 if when else self._elapsed_s(job)
        job.enabled = job.enabled or bool(when and job.is_finished)
        job.elapsed_s = elapsed_s
        _assign(job, changes)
        if is_afresh:
            job.trigger, job.overtaken = planned, None
            job.failures, job.failing_since, job.is_reported = 0, 0, False
            self._plan(job, job.elapsed_s)
        is_called_off = changes.get("enabled") is False or planned != before["trigger"]
        if is_called_off:
            job.ringing = None
        try:
            store.save(job)
        except OSError:
            _assign(job, before)
            raise
        if is_afresh:
            self._begun[job.id] = self.clock.uptime_s() - job.elapsed_s
        self._all[job.id] = job
        for snooze in self.snoozes_of(job) if is_called_off else ():
            self._erase(snooze)
        self._events.emit(JOBS_CHANGED, {})

    def extend(self, job: Job, more_s: int) -> None:
        """Adds to a delay, running or paused. One that has run out starts again, for that long."""
        if "in_sec" not in job.trigger:
            raise Failure("not_a_timer", "Only a timer takes more time. Set this one anew.")
        length_s = more_s + (0 if job.is_finished else job.trigger["in_sec"])
        self.change(job, {"in_sec": length_s}, elapsed_s=self._elapsed_s(job), ringing=None)

    def remove(self, job: Job) -> None:
        for each in self.snoozes_of(job) + [job]:
            self._erase(each)
        self._events.emit(JOBS_CHANGED, {})

    def answer(self, job: Job) -> None:
        """Ends its ringing."""
        job.ringing = None
        if job.is_passing and job.is_over:
            self.remove(job)
        else:
            self.record(job)

    def snooze(self, job: Job, delay_s: int) -> None:
        """Has its card ring again. Neither the limit on jobs nor a full flash refuses that."""
        original = job.snoozes if job.is_passing else job.id
        for earlier in self.snoozes_of(job):
            self._erase(earlier)
        self._ring_in(delay_s, job.ring_title, job.ring_words, SNOOZE, original)

    def notice(self, title: str, words: str) -> None:
        """Rings once, in a second. Of those that nobody answers, the oldest give way."""
        for earlier in self.all(NOTICE)[: 1 - MAX_NOTICES]:
            self._erase(earlier)
        self._ring_in(1, title, words, NOTICE, 0)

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
        if job.rings and "in_sec" in job.trigger and job.id in self._begun:  # It needs no date.
            return self._begun[job.id] + job.trigger["in_sec"] - self.clock.uptime_s()
        return None

    def countdown_s(self, job: Job) -> int:
        """What is left of a delay, even if it is paused or waits for the clock."""
        return job.trigger["in_sec"] - self._elapsed_s(job)

    def after(self, job: Job, moment: int) -> int:
        """Its first run after `moment`."""
        return trigger.next_after(job.trigger, job.since, moment, self.clock.zone) or 0

    def is_waiting_for_clock(self, job: Job) -> bool:
        return job.enabled and job.is_timed and self.seconds_left(job) is None

    def start_waiting_jobs(self) -> None:
        """Once the clock is set. A delay counts from when it was asked for, if that is known."""
        for job in self.all():
            if job.enabled and job.is_timed and job.next_run is None:
                uptime_s = self.clock.uptime_s()
                self._plan(job, uptime_s - self._begun.get(job.id, uptime_s - job.elapsed_s))
                self.record(job)

    def _elapsed_s(self, job: Job) -> int:
        left_s = self.seconds_left(job) if "in_sec" in job.trigger else None
        return job.elapsed_s if left_s is None else max(0, job.trigger["in_sec"] - max(1, left_s))

    def _ring_in(self, delay_s: int, title: str, words: str, owner: str, snoozes: int) -> None:
        try:
            id = store.new_id(self._last_id)
        except OSError:
            id = self._last_id + 1
        task: JobTask = {"do": "remind", "prompt": words, "title": title}
        job = self._all[id] = Job(id, self.checked({"in_sec": delay_s}), task)
        job.owner, job.snoozes = owner, snoozes
        self._begun[id] = self.clock.uptime_s()
        self._plan(job, 0)
        self.record(job)

    def _plan(self, job: Job, age_s: int) -> None:
        job.since, job.next_run = 0, None
        if self.clock.is_set:
            job.since = self.clock.now() - age_s
            job.next_run = trigger.next_after(job.trigger, job.since, job.since, self.clock.zone)

    @property
    def _last_id(self) -> int:
        return max([0] + list(self._all))

    def _erase(self, job: Job) -> None:
        store.erase(job)
        self._all.pop(job.id, None)
        self._begun.pop(job.id, None)
        self.on_erase(job)

    def _make_room(self, owner: str) -> None:
        limit = self.limits.get(owner)
        if limit and len(self.all(owner)) >= limit:
            raise Failure("full", f"There are {limit} of these already. Delete one first.")
        if owner not in (ALARM, TIMER):  # The flash's reserve could not hold all other jobs.
            files.require_room(0)
        finished = [job for job in self.all("") if job.is_over and job.result]
        finished = [job for job in finished if not (job.ringing or job.is_under_way)]
        finished.sort(key=lambda job: job.last_run or 0, reverse=True)
        room = MAX_JOBS - 1 - len(self._all) + len(finished)
        if room < 0:
            raise Failure("full", f"There are {MAX_JOBS} jobs already. Delete one first.")
        for index, job in enumerate(finished):
            may_return = job.overtaken and self.clock.now() < job.overtaken[2] + _OVERTAKEN_KEPT_S
            if index >= room or (index >= MAX_FINISHED and not may_return):
                self._erase(job)


def _assign(job: Job, changes: Fields) -> None:
    for key, value in changes.items():
        setattr(job, key, value)
