"""Starts each job when it is due, and keeps an honest record of how it went."""

import asyncio
from typing import TYPE_CHECKING, Any, Awaitable, Callable

from firmware.features.schedule import trigger
from firmware.features.schedule.job import FAILED, OK, RUNNING, SNOOZE, TIMER, Job
from firmware.features.schedule.jobs import Jobs
from system import log
from system.errors import Failure, explain

if TYPE_CHECKING:
    from system.clock import Clock
    from system.events import Events

    # Takes the job and a word on why it runs, and gives its result and a detail.
    Perform = Callable[[Job, str], Awaitable[tuple[str, str]]]

GRACE_S = 3600  # How late a run may start.
EVENT_REST_S = 5  # Between a job's runs on events, which also ends a ring of jobs.
SAVE_EVERY_S = 60  # Spares the flash when a job runs more often than this.
_LONGEST_SLEEP_MS = 60_000
_LATE_S = 60


class Scheduler:
    def __init__(self, clock: Clock, events: Events, perform: Perform) -> None:
        self.jobs = Jobs(clock, events)
        self._clock = clock
        self._events = events
        self._perform = perform
        self._running: dict[int, asyncio.Task[None]] = {}
        self._fired: dict[int, int] = {}  # The uptime, by job, as is `_saved`.
        self._saved: dict[int, int] = {}
        self._wake = asyncio.Event()
        events.subscribe(self._on_event)

    async def run(self) -> None:
        while True:
            if self._clock.is_set:
                self.jobs.start_waiting_jobs()
            sleep_ms = _LONGEST_SLEEP_MS
            for job in self.jobs.all():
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

    def fire(self, name: str, detail: str = "") -> None:
        """Runs the jobs that wait for this event."""
        for job in self.jobs.all():
            if job.enabled and job.trigger.get("trigger_event") == name:
                uptime_s = self._clock.uptime_s()
                if uptime_s - self._fired.get(job.id, -EVENT_REST_S) >= EVENT_REST_S:
                    self._fired[job.id] = uptime_s
                    self._start(job, f"{name}: {detail}" if detail else name)

    def run_now(self, job: Job) -> None:
        """An extra run, which leaves the plan as it is."""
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
            self._skip(job, "skipped_missed", f"It {was_due}, when the device was off.")
        else:
            self._start(job, was_due)

    def _after(self, job: Job, moment: int) -> int:
        return trigger.next_after(job.trigger, job.since, moment, self._clock.zone) or 0

    def _start(self, job: Job, cause: str) -> None:
        if job.id in self._running:
            job.misses += 1
            self._record(job, self._is_time_to_save(job))
            return
        self._running[job.id] = asyncio.create_task(self._see_through(job, cause))

    async def _see_through(self, job: Job, cause: str) -> None:
        to_flash = self._is_time_to_save(job)
        job.last_run = self._clock.now() if self._clock.is_set else None
        job.note(RUNNING, "")
        self._record(job, to_flash)  # First, so that a job that crashes the device is not repeated.
        try:
            result, detail = await self._perform(job, cause)
        except OSError as error:
            result, detail = FAILED, explain(error).message
        except Exception as error:
            log.exception(f"job {job.id} failed", error)
            result, detail = FAILED, f"The firmware hit a fault ({type(error).__name__})."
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

    def _skip(self, job: Job, result: str, detail: str) -> None:
        job.misses += 1
        self._finish(job, result, detail, True)

    def _finish(self, job: Job, result: str, detail: str, to_flash: bool) -> None:
        job.note(result, detail)
        if job.owner in (TIMER, SNOOZE) and job.is_over:
            self.jobs.remove(job)
        else:
            self._record(job, to_flash)
        self._events.emit("job_finished", {"job_id": job.id, "result": result, "text": job.detail})

    def _is_time_to_save(self, job: Job) -> bool:
        is_frequent = job.trigger.get("interval_sec", SAVE_EVERY_S) < SAVE_EVERY_S
        since_s = self._clock.uptime_s() - self._saved.get(job.id, -SAVE_EVERY_S)
        return since_s >= SAVE_EVERY_S or (job.is_timed and not is_frequent)

    def _record(self, job: Job, to_flash: bool) -> None:
        if to_flash:
            self._saved[job.id] = self._clock.uptime_s()
        self.jobs.record(job, to_flash)

    def _on_event(self, event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "jobs_changed":
            self._forget_removed()
        elif kind == "clock_set":
            self._replan(is_new_zone=False)
        elif kind == "settings_changed" and "timezone" in event["keys"]:
            self._replan(is_new_zone=True)
        else:
            return
        self._wake.set()

    def _forget_removed(self) -> None:
        tables: tuple[dict[int, Any], ...] = (self._running, self._fired, self._saved)
        for table in tables:
            for id in [id for id in table if not self.jobs.get(id)]:
                entry = table.pop(id)
                if table is self._running and entry is not asyncio.current_task():
                    entry.cancel()

    def _replan(self, is_new_zone: bool) -> None:
        """A clock put back a little repeats nothing; one put back a lot strands nothing."""
        now = self._clock.now()
        for job in self.jobs.all() if self._clock.is_set else ():
            if job.enabled and job.next_run and job.next_run > now:
                is_stranded = job.repeats and job.next_run > self._after(job, now + GRACE_S)
                if (is_new_zone or is_stranded) and self._after(job, now) != job.next_run:
                    job.next_run = self._after(job, now)
                    self.jobs.record(job)
