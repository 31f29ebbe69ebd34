"""The start of each job when it is due, and the record of how it went."""

import asyncio
from typing import TYPE_CHECKING, Callable

from firmware.features.schedule import corrections, setbacks
from firmware.features.schedule.declared import JOB_FINISHED, JOBS_CHANGED, REMINDER
from firmware.features.schedule.job import FAILED, GIVEN_UP, GRACE_S, MISSED, RUNNING, WAITING
from firmware.features.schedule.kind import kind_of
from system import keys, text
from system.errors import Failure, explain
from system.events import CLOCK_SET, SETTINGS_CHANGED
from system.text import lower

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs
    from firmware.features.schedule.kind import JobKind, Outcome
    from system.events import ClockSet, Events, SettingsChanged

MAX_CAUSE_BYTES = 240
EVENT_REST_S = 5  # Between a job's runs on events, which also ends a ring of jobs.
QUICK_REST_S = 1  # Between those on a feature's events, if it calls no model.
SAVE_EVERY_S = 60  # Spares the flash when a job runs more often than this.
_LONGEST_SLEEP_MS = 60_000
_LATE_S = 60
_LOOK_AGAIN_MS = 500  # At an obstacle, by the first job in line.


class Scheduler:
    """The runner of jobs. One of a kind that it lacks is kept, for a firmware that has it."""

    def __init__(self, kinds: list[JobKind], jobs: Jobs, events: Events) -> None:
        self.kinds = kinds
        self.jobs = jobs
        self.on_finish: Callable[[Job, str], None] = lambda job, detail: None  # The whole detail.
        self._clock = jobs.clock
        self._events = events
        self._running: dict[int, asyncio.Task[None]] = {}
        self._fired: dict[int, int] = {}  # The uptime, by job, as is `_saved`.
        self._saved: dict[int, int] = {}
        self._deferred: dict[int, str] = {}  # The cause of a run that waits out the job's rest.
        self._lines: dict[str, asyncio.Lock] = {}  # For the kinds whose jobs take turns.
        self._wake = asyncio.Event()
        events.after((JOBS_CHANGED,), self._forget_removed)
        events.on(CLOCK_SET, self._follow_clock)
        events.on(SETTINGS_CHANGED, self._follow_zone)

    def add_kind(self, kind: JobKind) -> None:
        # Before emit, which a call implies only if it fills no other kind's field.
        self.kinds.insert(-1, kind)

    def can_run(self, job: Job) -> bool:
        return kind_of(job.task, self.kinds) is not None

    async def run(self) -> None:
        self._resume()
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
            if self._start_deferred():
                sleep_ms = min(sleep_ms, _LOOK_AGAIN_MS)
            try:
                await asyncio.wait_for_ms(self._wake.wait(), max(1, sleep_ms))
            except asyncio.TimeoutError:
                pass

    def waits_for(self, names: tuple[str, ...]) -> bool:
        """Whether one of these events would run a job."""
        triggers = [job.trigger for job in self.jobs.all() if job.enabled]
        return any(lower(trigger.get("trigger_event", "")) in names for trigger in triggers)

    def fire(self, name: str, detail: str) -> None:
        """Runs the jobs that wait for this event.

        A feature's, such as a pin's edge, tells of a state. So the last of a burst is never lost.
        """
        cause = f"{name}: {detail}" if detail else name
        for job in self.jobs.all():
            if job.enabled and lower(job.trigger.get("trigger_event", "")) == lower(name):
                if name in self.jobs.feature_events():
                    self._deferred[job.id] = cause
                    self._wake.set()
                elif self._has_rested(job, EVENT_REST_S):
                    self._fired[job.id] = self._clock.uptime_s()
                    self._start(job, cause)

    def turn_off(self, job: Job, result: str, detail: str) -> None:
        """For a job that cannot go on. Its asker is told."""
        job.enabled = False
        self._finish(job, result, detail, True)

    def run_now(self, job: Job) -> None:
        """An extra run, which leaves the plan as it is."""
        if not self.can_run(job):
            raise Failure("unavailable", "This firmware cannot run that kind of job.")
        if job.id in self._running:
            raise Failure("busy", "It is running already.")
        if not job.enabled and not job.is_over:
            raise Failure("disabled", "It is turned off. Turn it on first.")
        self._start(job, "")

    def _has_rested(self, job: Job, rest_s: int) -> bool:
        return self._clock.uptime_s() - self._fired.get(job.id, -rest_s) >= rest_s

    def _start_deferred(self) -> bool:
        """Whether any is still resting. One that is running wakes the loop as it ends."""
        for id in [id for id in self._deferred if id not in self._running]:
            job = self.jobs.get(id)
            if not (job and job.enabled):
                del self._deferred[id]
            elif self._has_rested(job, EVENT_REST_S if job.task["do"] == "agent" else QUICK_REST_S):
                self._fired[id] = self._clock.uptime_s()
                self._start(job, self._deferred.pop(id))
        return any(id not in self._running for id in self._deferred)

    def _resume(self) -> None:
        """Takes up what rang, or was yet to begin, when the power went."""
        now = self._clock.now()
        for job in filter(self.can_run, self.jobs.all()):
            if job.ringing and not job.ringing["is_missed"]:
                at = job.ringing["at"]
                self._ring(job, job.ringing["cause"] or (self._was_due(at) if at else ""), at)
            if job.result == WAITING and now - (job.last_run or now) > GRACE_S:
                self._miss(job, job.last_run or now)
            elif job.result == WAITING and job.id not in self._running:
                self._launch(job, "")

    def _take_turn(self, job: Job, late_s: int) -> None:
        now = self._clock.now()
        due = now - late_s
        job.overtaken = (job.since, due, now) if late_s > GRACE_S else None
        if job.repeats:  # Only its latest time matters: what came before is never made up.
            is_missed = late_s > GRACE_S and self.jobs.after(job, now - GRACE_S) > now
            job.next_run = self.jobs.after(job, now)
            if job.is_alarm and late_s > GRACE_S and not is_missed:
                due = self.jobs.after(job, now - GRACE_S)
        else:
            is_missed = late_s > GRACE_S and not job.rings
            job.enabled, job.since, job.elapsed_s, job.next_run = False, 0, 0, None
        if is_missed:
            if job.rings and not job.ringing:
                job.ringing = {"at": due, "cause": self._was_due(due), "is_missed": True}
            self._miss(job, due)
        else:
            is_late = now - due > _LATE_S and (not job.repeats or (job.is_alarm and job.rings))
            self._start(job, self._was_due(due) if is_late else "")

    def _was_due(self, moment: int) -> str:
        return "was due at " + self._clock.iso(moment)[:16].replace("T", " ")

    def _miss(self, job: Job, due: int) -> None:
        job.misses += 1
        why = "The device was off, or its clock jumped."
        self._finish(job, MISSED, f"It {self._was_due(due)}. {why}", True)

    def _start(self, job: Job, cause: str) -> None:
        cause = text.one_line(cause, MAX_CAUSE_BYTES)
        if job.rings:  # The write that marks the job as run also keeps that it rings.
            self._ring(job, cause, self._clock.now() if self._clock.is_set else 0)
        if job.id in self._running:
            job.misses += 1
            self._record(job, self._is_time_to_save(job))
        else:
            self._launch(job, cause)

    def _ring(self, job: Job, cause: str, at: int) -> None:
        job.ringing = {"at": at, "cause": cause, "is_missed": False}
        words = job.ring_words
        self._events.emit(REMINDER, {"title": job.ring_title, "text": words, "cause": cause})

    def _launch(self, job: Job, cause: str) -> None:
        if kind := kind_of(job.task, self.kinds):
            self._running[job.id] = asyncio.create_task(self._see_through(job, kind, cause))

    async def _see_through(self, job: Job, kind: JobKind, cause: str) -> None:
        to_flash, kept = self._is_time_to_save(job), job.kept
        job.last_run = self._clock.now() if self._clock.is_set else None
        try:
            result, detail = await self._perform(job, kind, cause, to_flash)
        except Exception as error:
            result, detail = FAILED, explain(error, f"job {job.id}").message
        finally:
            self._running.pop(job.id, None)
        if result.startswith("skipped_"):
            job.misses += 1
        else:
            setbacks.count(job, result, self.jobs)
        if result == FAILED and setbacks.is_hopeless(job, self._clock.now()):
            result, detail = GIVEN_UP, "It has failed for a week. " + detail
        if result == GIVEN_UP:
            self.turn_off(job, result, detail)
        else:
            self._finish(job, result, detail, to_flash or job.kept != kept)

    async def _perform(self, job: Job, kind: JobKind, cause: str, to_flash: bool) -> Outcome:
        """Each stage is recorded first: a restart resumes a wait, but never repeats a run."""

        def enter(stage: str, detail: str) -> None:
            job.note(stage, detail)
            self._record(job, to_flash)

        if not kind.line:
            enter(RUNNING, "")
            return await kind.perform(job, cause)
        line = self._lines.setdefault(kind.line, asyncio.Lock())
        obstacle = kind.obstacle or (lambda job: "")
        give_up_s = self._clock.uptime_s() + GRACE_S
        if reason := obstacle(job) or ("Other jobs come first." if line.locked() else ""):
            enter(WAITING, reason)
        async with line:
            while obstacle(job) and self._clock.uptime_s() < give_up_s:
                await asyncio.sleep_ms(_LOOK_AGAIN_MS)
            if not (job.enabled or job.is_over):
                return "skipped_busy", "It was turned off while it waited."
            enter(RUNNING, "")
            return await kind.perform(job, cause)

    def _finish(self, job: Job, result: str, detail: str, to_flash: bool) -> None:
        job.note(result, detail)
        self._record(job, to_flash)
        self._events.emit(JOB_FINISHED, {"job_id": job.id, "result": result, "text": job.detail})
        self.on_finish(job, detail)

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

    def _follow_clock(self, change: ClockSet) -> None:
        corrections.follow_clock(self.jobs, change["step_s"])
        self._wake.set()

    def _follow_zone(self, changed: SettingsChanged) -> None:
        if keys.TIMEZONE.key in changed["keys"]:
            corrections.follow_zone(self.jobs)
