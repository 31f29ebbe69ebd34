"""Where an alert goes, and how many may."""

import asyncio
from typing import TYPE_CHECKING

from agent.caller import APP
from agent.outside import PROGRAM_OUTPUT
from firmware.delivery import ALERT
from firmware.features.notify.declared import NOTIFICATION
from firmware.features.schedule.reporter import Report
from system import keylike
from system.allowance import Allowance
from system.errors import Failure

if TYPE_CHECKING:
    from agent.turn import Turn
    from channels.dispatcher import Dispatcher
    from firmware.delivery import Delivery
    from firmware.features.schedule.jobs import Jobs
    from firmware.features.schedule.reporter import Reporter
    from system.events import Events

BURST, THEN_EVERY_S = 10, 300  # For each job, app or way in.
_MAX_COUNTED = 128


class Notifier:
    def __init__(
        self,
        jobs: Jobs,
        reporter: Reporter,
        delivery: Delivery,
        dispatcher: Dispatcher,
        events: Events,
    ) -> None:
        self._jobs = jobs
        self._reporter = reporter
        self._delivery = delivery
        self._dispatcher = dispatcher
        self._events = events
        self._allowance = Allowance(BURST, THEN_EVERY_S, jobs.clock.uptime_s)
        self._held_back: dict[object, int] = {}

    def send(self, words: str, turn: Turn) -> None:
        """It shows at once. The chat gets it as soon as that can take it."""
        caller, job = turn.caller, self._jobs.get(turn.caller.job_id)
        words = keylike.masked(words) + self._admit(caller.job_id or caller.origin)
        is_program = caller.role == APP
        title = job.title if job else caller.name if is_program and caller.name else "Alert"
        outside = [PROGRAM_OUTPUT] if is_program else turn.outside.sources()
        self._events.emit(NOTIFICATION, {"title": title, "text": words})
        if job:
            report = Report(words, ALERT, title)
            report.outside = outside
            self._reporter.spoken.add(job.id)
            self._reporter.tell(job, report)
            return
        session_id = turn.session_id
        self._delivery.announce(session_id, title, words, ALERT)
        asyncio.create_task(self._delivery.post(session_id, "notify", words, caller, None, outside))
        if address := self._dispatcher.address_of(session_id, caller):
            asyncio.create_task(self._dispatcher.send(address, words))

    def _admit(self, sender: object) -> str:
        """What to add to an alert that may go."""
        held_back = self._held_back.pop(sender, 0)
        if self._allowance.take(sender):
            return f"\n\n({held_back} more were held back.)" if held_back else ""
        if len(self._held_back) < _MAX_COUNTED:
            self._held_back[sender] = held_back + 1
        limit = f"after {BURST} alerts, only one in {THEN_EVERY_S // 60} minutes is sent."
        raise Failure("rate_limited", limit, "Alert on a change, and not at each run.")
