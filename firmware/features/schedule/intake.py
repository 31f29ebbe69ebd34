"""What ties a job to its asker: who may make one, who sees it, and for how long it is theirs."""

from typing import TYPE_CHECKING

from agent.caller import GUEST
from channels.events import CHANNEL, REVOKED
from firmware.features.schedule.job import ORIGIN, caller_for
from system.errors import Failure
from system.events import BOOTED

if TYPE_CHECKING:
    from agent.receipts import Receipt
    from agent.turn import Turn
    from channels.dispatcher import Dispatcher
    from channels.manager import ChannelManager
    from firmware.features.schedule.job import Job, JobSource
    from firmware.features.schedule.scheduler import Scheduler
    from memory.conversations import Conversations
    from system.events import Events
    from tools_registry.registry import Registry

_WAITING = "The clock is not set, so this waits until it is. Tell the user."


class Intake:
    """What a tool needs to take a job in, and to tell of one."""

    def __init__(
        self,
        scheduler: Scheduler,
        registry: Registry,
        conversations: Conversations,
        dispatcher: Dispatcher,
        channels: ChannelManager,
        events: Events,
    ) -> None:
        self.scheduler = scheduler
        self.jobs = scheduler.jobs
        self.registry = registry
        self._conversations = conversations
        self._dispatcher = dispatcher
        self._channels = channels
        events.after((BOOTED,), self._find_askers)
        # At boot too, as the power may have gone between a removal and this.
        events.after((BOOTED, REVOKED), self._drop_unpaired)
        events.on(CHANNEL, lambda event: self._drop_unpaired() if event["state"] == "off" else None)

    def source(self, turn: Turn, grants: list[str] | None = None) -> JobSource:
        """Who makes a new job, and where its results go."""
        if turn.origin == ORIGIN:
            raise Failure("denied", "a scheduled job cannot make or start jobs. Do the task.")
        address = self._address(turn)
        if not (address or turn.caller.sees_private):
            raise Failure("denied", "this conversation has no chat for a job to answer in.")
        return {
            "caller": caller_for(turn.caller.role, grants or [], turn.caller.person_id),
            "session_id": self._conversations.current_id if turn.is_detached else turn.session_id,
            "address": address,
            "sender": self._dispatcher.chats.sender(address) or "",  # People may share a chat.
        }

    def visible(self, turn: Turn) -> list[Job]:
        """A chat on a chat service knows only of its own jobs."""
        address = self._address(turn)
        if not (address or turn.caller.sees_private):
            return []
        found = [job for job in self.jobs.all() if address in ("", job.address)]
        if any(job.is_a_features for job in found):
            turn.outside.note("a reminder's words")
        return found

    def describe(self, job: Job) -> dict[str, object]:
        clock = self.jobs.clock
        is_planned = job.enabled and clock.is_set and self.scheduler.can_run(job)
        known = dict(job.trigger, id=job.id, name=job.title, do=job.task["do"], enabled=job.enabled)
        known["next_run"] = clock.iso(job.next_run) if is_planned and job.next_run else None
        if job.is_timer:
            known["left_sec"] = self.jobs.countdown_s(job)
        if self.jobs.is_waiting_for_clock(job):
            known["waiting"] = _WAITING
        if job.result:
            known |= {"last_run": job.last_run and clock.iso(job.last_run)}
            known |= {"last_result": job.result, "runs": job.runs, "misses": job.misses}
        if job.failures:
            known["failures_in_a_row"] = job.failures
        return known

    def receipt(self, id: int, title: str = "") -> Receipt:
        from firmware.features.schedule import receipts

        return receipts.of_job(self.scheduler, id, title)

    def _address(self, turn: Turn) -> str:
        if turn.is_detached:
            return ""
        return self._dispatcher.address_of(turn.session_id, turn.caller) or ""

    def _find_askers(self) -> None:
        """An old job names only its sender, and a restored one may name another device's phone."""
        people = self._dispatcher.people
        for job in self.jobs.all():
            if job.caller.person_id > people.last_id:
                job.caller.person_id = 0
                self.jobs.record(job)
            person = people.find(job.address.partition(":")[0], job.sender)
            if person and not job.caller.person_id:
                job.caller.person_id = person.id

    def _drop_unpaired(self) -> None:
        for job in self.jobs.all():
            asker = job.caller.person_id
            if asker and not self._dispatcher.people.with_id(asker):
                self.jobs.remove(job)
            elif job.caller.role == GUEST and job.address:
                sender = job.sender or self._dispatcher.chats.sender(job.address) or ""
                if not self._channels.knows(job.address.partition(":")[0], sender):
                    self.jobs.remove(job)
