"""The way by which a job's words get back to where the job was made."""

import asyncio
from typing import TYPE_CHECKING

from agent.caller import GUEST
from agent.outside import A_GUEST
from firmware.features.schedule.jobs import MAX_JOBS
from system.errors import explain
from system.events import WIFI

if TYPE_CHECKING:
    from agent.caller import Caller
    from agent.receipts import Receipts
    from channels.dispatcher import Dispatcher
    from firmware.delivery import Delivery, Tone
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.jobs import Jobs
    from memory.conversations import Conversations
    from system.events import Events
    from system.wifi import Wifi

NETWORK_WAIT_S = 60
MAX_UNSENT_A_JOB = 5


class Report:
    """One message of a job's. With a `tone`, it has a banner too, of `title` and `gist`."""

    def __init__(
        self, message: str, tone: Tone | None = None, title: str = "", gist: str = ""
    ) -> None:
        self.message = message
        self.tone = tone
        self.title = title
        self.gist = gist or message
        self.receipts: Receipts | None = None
        self.outside: list[str] = []  # The outside text that it may repeat.
        self.is_for_conversation = True  # If not, only for the chat service.


class Reporter:
    """What tells the asker."""

    def __init__(
        self,
        jobs: Jobs,
        delivery: Delivery,
        dispatcher: Dispatcher,
        conversations: Conversations,
        wifi: Wifi,
        events: Events,
    ) -> None:
        self._jobs = jobs
        self.spoken: set[int] = set()  # The jobs whose present run has had its own say.
        self._delivery = delivery
        self._dispatcher = dispatcher
        self._conversations = conversations
        self._wifi = wifi
        self._was_online = False
        self._lost_s = 0  # The uptime at which Wi-Fi last went.
        self._unsent: list[tuple[Job, Report]] = []
        events.after((WIFI,), self._follow_wifi)

    @property
    def is_between_networks(self) -> bool:
        return self._wifi.state in ("connecting", "failed")

    def caller_of(self, job: Job) -> Caller:
        """Whom it runs as, given who reads its results now."""
        caller = job.caller.copy()
        caller.job_id = job.id
        if job.address and not self._dispatcher.is_private(job.address, job.sender):
            caller.is_overheard = True
        return caller

    def conversation_of(self, job: Job) -> int:
        """One is begun for it if the owner has deleted its own."""
        if not self._conversations.exists(job.session_id):
            job.session_id = self._conversations.create()
            self._conversations.get(job.session_id).update(title=job.title)
            self._jobs.record(job)
        return job.session_id

    def tell(self, job: Job, report: Report) -> None:
        """On the screen now. A busy conversation or a slow service never holds up the job."""
        try:
            if report.tone:
                self.conversation_of(job)
        except OSError as error:  # A full flash must not silence an alert.
            report.gist += " " + explain(error).message
        if report.tone:
            self._delivery.announce(job.session_id, report.title, report.gist, report.tone)
        elif job.rings:
            self._delivery.raise_alert(report.title, report.gist)
        if report.is_for_conversation:
            asyncio.create_task(self._post(job, report))
        asyncio.create_task(self._send(job, report))

    async def wait_for_network(self, job: Job) -> None:
        """Briefly, as the job may need none: at boot, and if it has only this one run."""
        until_s = NETWORK_WAIT_S + (0 if job.repeats else self._lost_s)
        while self.is_between_networks and self._jobs.clock.uptime_s() < until_s:
            await asyncio.sleep_ms(250)

    async def _post(self, job: Job, report: Report) -> None:
        caller, source = self.caller_of(job), f"job {job.id}"
        outside = report.outside + [A_GUEST] * (caller.role == GUEST and not job.rings)
        problem = await self._delivery.post(
            job.session_id, source, report.message, caller, report.receipts, outside
        )
        self._note(job, problem)

    async def _send(self, job: Job, report: Report) -> None:
        if job.address and self.is_between_networks:
            own = [each for each in self._unsent if each[0] is job]
            if len(own) == MAX_UNSENT_A_JOB or len(self._unsent) == MAX_JOBS:
                self._unsent.remove((own or self._unsent)[0])
            self._unsent.append((job, report))
        elif job.address:
            address, message = job.address, report.message
            self._note(
                job, await self._dispatcher.send(address, message, job.sender, report.receipts)
            )

    async def _send_unsent(self) -> None:
        unsent, self._unsent = self._unsent, []
        for job, report in unsent:
            await self._send(job, report)

    def _note(self, job: Job, problem: str) -> None:
        if problem:
            job.note(job.result, f"Not delivered: {problem}\n\n{job.output or job.detail}")
            self._jobs.record(job, to_flash=False)

    def _follow_wifi(self) -> None:
        if self._was_online:
            self._lost_s = self._jobs.clock.uptime_s()
        self._was_online = self._wifi.state == "online"
        if self._was_online and self._unsent:
            asyncio.create_task(self._send_unsent())
