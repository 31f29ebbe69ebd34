"""Alerts for the owner, from the agent, jobs, apps and scripts."""

from typing import TYPE_CHECKING

from firmware.features.notify import declared as declared

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from firmware.features.notify.notifier import Notifier
    from firmware.parts import Parts
    from tools_registry.tool import Group

_REFERENCE = """claw.notify(text) -> bool  Lights the screen, and from a job reaches the chat that \
made it. No permission. False if held back: 10 at once, then one in 5 minutes.
"""


def attach(parts: Parts) -> None:
    from apps.runtime.service import Service
    from firmware.features.schedule.reporter import Reporter
    from firmware.features.schedule.scheduler import Scheduler

    made: list[Notifier] = []

    def notifier() -> Notifier:
        from firmware.features.notify.notifier import Notifier

        if not made:
            jobs, reporter = parts.feature(Scheduler).jobs, parts.feature(Reporter)
            made.append(Notifier(jobs, reporter, parts.delivery, parts.dispatcher, parts.events))
        return made[0]

    def group() -> Group:
        from firmware.features.notify import tools

        return tools.group(notifier)

    def for_run(run: Run) -> object:
        from firmware.features.notify.claw import ClawNotify

        return ClawNotify(run, parts.registry, parts.apps.library)

    service = Service("notify", for_run, reference=_REFERENCE)
    parts.apps.add_service(service)
    parts.registry.add_group_when_needed("notify", group)
