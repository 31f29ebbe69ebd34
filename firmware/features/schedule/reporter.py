"""The way by which a job's result gets back to where the job was made."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.schedule.job import FAILED, MISSED, OK
from firmware.features.schedule.jobs import MAX_JOBS
from system import text
from system.events import WIFI

if TYPE_CHECKING:
    from agent.caller import Caller
    from agent.receipts import Receipts
    from channels.dispatcher import Dispatcher
    from firmware.delivery import Delivery
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.kind import Outcome
    from system.clock import Clock
    from system.events import Events
    from system.wifi import Wifi

NETWORK_WAIT_S = 60
MAX_POSTED_BYTES = 1000


class Reporter:
    """What tells the asker. It gives back the run's outcome, with any failure to tell."""

    def __init__(
        self, delivery: Delivery, dispatcher: Dispatcher, wifi: Wifi, clock: Clock, events: Events
    ) -> None:
        self._delivery = delivery
        self._dispatcher = dispatcher
        self._wifi = wifi
        self._clock = clock
        self._was_online = False
        self._lost_s = 0  # The uptime at which Wi-Fi last went.
        self._unsent: dict[int, tuple[str, str, str, Receipts | None]] = {}  # Each job's latest.
        events.after((WIFI,), self._follow_wifi)

    @property
    def is_between_networks(self) -> bool:
        return self._wifi.state in ("connecting", "failed")

    def caller_of(self, job: Job) -> Caller:
        """Whom it runs as, given who reads its results now."""
        is_private = not job.address or self._dispatcher.is_private(job.address, job.sender)
        return job.caller if is_private else job.caller.overheard()

    async def tell(
        self,
        job: Job,
        outcome: Outcome,
        message: str,
        is_stored: bool,
        receipts: Receipts | None = None,
    ) -> Outcome:
        """On the job's chat service, if any, and in its conversation, unless it `is_stored`."""
        problem = ""
        if not is_stored:
            problem = await self._delivery.post(
                job.session_id, f"job {job.id}", message, self.caller_of(job)
            )
        if job.address and self.is_between_networks:  # Other jobs must not wait for this.
            if job.id in self._unsent or len(self._unsent) < MAX_JOBS:
                self._unsent[job.id] = job.address, message, job.sender, receipts
        elif job.address:
            problem = (
                await self._dispatcher.send(job.address, message, job.sender, receipts) or problem
            )
        return (outcome[0], f"Not delivered: {problem} {outcome[1]}") if problem else outcome

    async def tell_if_new(self, job: Job, result: str, detail: str) -> Outcome:
        """A repeating job speaks on its first run, and when it fails, recovers or is disabled."""
        is_as_before = result == (FAILED if job.failures else OK)
        if result.startswith("skipped_") or (job.repeats and job.runs and is_as_before):
            return result, detail
        title = job.title + (" ran" if result == OK else " failed")
        message = f"{title}: {text.clip(detail, MAX_POSTED_BYTES)}" if detail else title + "."
        self._delivery.announce(job.session_id, title, detail)
        return await self.tell(job, (result, detail), message, is_stored=False)

    def tell_if_missed(self, job: Job | None) -> None:
        """An alarm has its card for that, and an app's schedule has its next run."""
        if job and job.result == MISSED and not job.owner:
            title = job.title + " was missed"
            if not job.rings:
                self._delivery.announce(job.session_id, title, job.detail)
            asyncio.create_task(self.tell(job, (MISSED, ""), f"{title}. {job.detail}", False))

    async def wait_for_network(self, job: Job) -> None:
        """Briefly, as the job may need none: at boot, and if it has only this one run."""
        until_s = NETWORK_WAIT_S + (0 if job.repeats else self._lost_s)
        while self.is_between_networks and self._clock.uptime_s() < until_s:
            await asyncio.sleep_ms(250)

    def _follow_wifi(self) -> None:
        if self._was_online:
            self._lost_s = self._clock.uptime_s()
        self._was_online = self._wifi.state == "online"
        while self._was_online and self._unsent:
            asyncio.create_task(self._dispatcher.send(*self._unsent.pop(min(self._unsent))))
