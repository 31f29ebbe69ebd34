"""The way by which a job's result gets back to where the job was made."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.schedule.job import FAILED, OK
from system import text

if TYPE_CHECKING:
    from channels.dispatcher import Dispatcher
    from firmware.delivery import Delivery
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.kind import Outcome
    from system.clock import Clock
    from system.wifi import Wifi

NETWORK_WAIT_S = 60
MAX_POSTED_BYTES = 1000


class Reporter:
    """What tells the asker. It gives back the run's outcome, with any failure to tell."""

    def __init__(
        self, delivery: Delivery, dispatcher: Dispatcher, wifi: Wifi, clock: Clock
    ) -> None:
        self._delivery = delivery
        self._dispatcher = dispatcher
        self._wifi = wifi
        self._clock = clock

    async def tell(self, job: Job, outcome: Outcome, message: str, is_stored: bool) -> Outcome:
        """On the job's chat service, if any, and in its conversation, unless it `is_stored`."""
        problem = ""
        if job.address:
            await self.wait_for_network()
            problem = await self._dispatcher.send(job.address, message, job.sender)
        if not is_stored:
            not_stored = await self._delivery.post(job.session_id, f"job {job.id}", message)
            problem = problem or not_stored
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

    async def wait_for_network(self) -> None:
        """A job that is due at boot comes before Wi-Fi does."""
        while self._wifi.state == "connecting" and self._clock.uptime_s() < NETWORK_WAIT_S:
            await asyncio.sleep_ms(250)
