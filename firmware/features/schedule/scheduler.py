"""The start of each job when it is due, and the record of how it went."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.schedule import trigger
from firmware.features.schedule.declared import JOB_FINISHED, JOBS_CHANGED
from firmware.features.schedule.job import FAILED, OK, RUNNING, SNOOZE, TIMER
from firmware.features.schedule.jobs import Jobs
from firmware.features.schedule.kind import kind_of
from system import keys, text
from system.errors import Failure, explain
from system.events import CLOCK_SET, SETTINGS_CHANGED
from system.text import lower

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.kind import JobKind
    from system.clock import Clock
    from system.events import Events, SettingsChanged

MAX_CAUSE_BYTES = 240
GRACE_S = 3600  # How late a run may start.
EVENT_REST_S = 5  # Between a job's runs on events, which also ends a ring of jobs.
SAVE_EVERY_S = 60  # Spares the flash when a job runs more often than this.
_LONGEST_SLEEP_MS = 60_000
_LATE_S = 60


class Scheduler:
    """The runner of jobs. One of a kind that it lacks is kept, for a firmware that has it."""

    def __init__(self, kinds: list[JobKind], clock: Clock, events: Events) -> None:
        self.kinds = kinds
        self.jobs = Jobs(clock, events)
        self._clock = clock
        self._events = events
        self._running: dict[int, asyncio.Task[None]] = {}
        self._fired: dict[int, int] = {}  # The uptime, by job, as is `_saved`.
        self._saved: dict[int, int] = {}
        self._wake = asyncio.Event()
        events.after((JOBS_CHANGED,), self._forget_removed)
        events.after((CLOCK_SET,), lambda: self._replan(is_new_zone=False))
        events.on(SETTINGS_CHANGED, self._follow_zone)

    def add_kind(self, kind: JobKind) -> None:
        # Before emit, which a call implies only if it fills no other kind's field.
        self.kinds.insert(-1, kind)

    def can_run(self, job: Job) -> bool:
        return kind_of(job.task, self.kinds) is not None

    async def run(self) -> None:
        while True:
            if self._clock.is_set:
                self.jobs.start_waiting_jobs()
            sleep_ms = _LONGEST_SLEEP_MS
            for job in filter(self.can_run, self.jobs.all()):
                left_s = self.jobs.seconds_left(job)
                if left_s is not None and left_s <= 0 and self.jobs.get(job.id):
                    self._take_turn(job, -left_s)
                    await asyncio.sleep_ms(0)  # After a long time off, many are due at once.
                    sleep_ms = 0
                elif left_s is not None:  # The clock counts whole seconds, so creep up on the last.
                    sleep_ms = min(sleep_ms, left_s * 1000 - 900)
            self._wake.clear()
            try:
                await asyncio.wait_for_ms(self._wake.wait(), max(1, sleep_ms))
            except asyncio.TimeoutError:
                pass

    def fire(self, name: str, detail: str) -> None:
        """Runs the jobs that wait for this event."""
        for job in self.jobs.all():
            if job.enabled and lower(job.trigger.get("trigger_event", "")) == lower(name):
                uptime_s = self._clock.uptime_s()
                if uptime_s - self._fired.get(job.id, -EVENT_REST_S) >= EVENT_REST_S:
                    self._fired[job.id] = uptime_s
                    self._start(job, f"{name}: {detail}" if detail else name)

    def run_now(self, job: Job) -> None:
        """An extra run, which leaves the plan as it is."""
        if not self.can_run(job):
            raise Failure("unavailable", "This firmware cannot run that kind of job.")
        if job.id in self._running:
            raise Failure("busy", "It is running already.")
        if not job.enabled and not job.is_over:
            raise Failure("disabled", "It is turned off. Turn it on first.")
        self._start(job, "")

    def _take_turn(self, job: Job, late_s: int) -> None:
        now, due = self._clock.now(), job.next_run
        if job.repeats:  # Only its latest time matters: what came before is never made up.
            is_missed = late_s > GRACE_S and self._after(job, now - GRACE_S) > now
            job.next_run = self._after(job, now)
        else:
            is_missed = late_s > GRACE_S and job.task["do"] != "remind" and "ring" not in job.task
            job.enabled, job.since, job.next_run = False, 0, None
        was_due = ""
        if late_s > _LATE_S and (is_missed or not job.repeats):
            was_due = "was due at " + self._clock.iso(due)[:16].replace("T", " ")
        if is_missed:
            job.misses += 1
            self._finish(job, "skipped_missed", f"It {was_due}, when the device was off.", True)
        else:
            self._start(job, was_due)

    def _after(self, job: Job, moment: int) -> int:
        return trigger.next_after(job.trigger, job.since, moment, self._clock.zone) or 0

    def _start(self, job: Job, cause: str) -> None:
        if job.id in self._running:
            job.misses += 1
            self._record(job, self._is_time_to_save(job))
        elif kind := kind_of(job.task, self.kinds):
            self._running[job.id] = asyncio.create_task(self._see_through(job, kind, cause))

    async def _see_through(self, job: Job, kind: JobKind, cause: str) -> None:
        to_flash = self._is_time_to_save(job)
        job.last_run = self._clock.now() if self._clock.is_set else None
        job.note(RUNNING, "")
        self._record(job, to_flash)  # First, so that a job that crashes the device is not repeated.
        try:
            result, detail = await kind.perform(job, text.one_line(cause, MAX_CAUSE_BYTES))
        except Exception as error:
            result, detail = FAILED, explain(error, f"job {job.id}").message
        finally:
            self._running.pop(job.id, None)
        if result.startswith("skipped_"):
            job.misses += 1
        else:
            job.runs += 1
            job.failures = 0 if result == OK else job.failures + 1
        if result.startswith("disabled_"):
            job.enabled, to_flash = False, True
        self._finish(job, result, detail, to_flash)

    def _finish(self, job: Job, result: str, detail: str, to_flash: bool) -> None:
        job.note(result, detail)
        if job.owner in (TIMER, SNOOZE) and job.is_over:
            self.jobs.remove(job)
        else:
            self._record(job, to_flash)
        self._events.emit(JOB_FINISHED, {"job_id": job.id, "result": result, "text": job.detail})

    def _is_time_to_save(self, job: Job) -> bool:
        is_frequent = job.trigger.get("interval_sec", SAVE_EVERY_S) < SAVE_EVERY_S
        since_s = self._clock.uptime_s() - self._saved.get(job.id, -SAVE_EVERY_S)
        return since_s >= SAVE_EVERY_S or (job.is_timed and not is_frequent)

    def _record(self, job: Job, to_flash: bool) -> None:
        if to_flash:
            self._saved[job.id] = self._clock.uptime_s()
        self.jobs.record(job, to_flash)

    def _forget_removed(self) -> None:
        for id in [id for id in self._running if not self.jobs.get(id)]:
            if (task := self._running.pop(id)) is not asyncio.current_task():
                task.cancel()
        for table in (self._fired, self._saved):
            for id in [id for id in table if not self.jobs.get(id)]:
                del table[id]
        self._wake.set()

    def _follow_zone(self, changed: SettingsChanged) -> None:
        if keys.TIMEZONE.key in changed["keys"]:
            self._replan(is_new_zone=True)

    def _replan(self, is_new_zone: bool) -> None:
        """A clock put back a little repeats nothing; one put back a lot strands nothing."""
        now = self._clock.now()
        for job in self.jobs.all() if self._clock.is_set else ():
            if job.enabled and job.next_run and job.next_run > now:
                is_stranded = job.repeats and job.next_run > self._after(job, now + GRACE_S)
                if (is_new_zone or is_stranded) and self._after(job, now) != job.next_run:
                    job.next_run = self._after(job, now)
                    self.jobs.record(job)
        self._wake.set()
