"""Timers, alarms, reminders, and jobs that run at a time or on an event."""

from typing import TYPE_CHECKING

from firmware.features.schedule import declared as declared

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.features.schedule.scheduler import Scheduler
    from firmware.parts import Parts
    from tools_registry.commands import Command
    from tools_registry.tool import Group


def attach(parts: Parts) -> Scheduler:
    from firmware.features.schedule import device_events
    from firmware.features.schedule.actions import Actions
    from firmware.features.schedule.intake import Intake
    from firmware.features.schedule.jobs import Jobs
    from firmware.features.schedule.reporter import Reporter
    from firmware.features.schedule.ringer import Ringer
    from firmware.features.schedule.scheduler import Scheduler
    from system.events import BOOTED, SCREEN_LOCK, SCREEN_TURN
    from ui import frames, icons, theme

    def group() -> Group:
        from firmware.features.schedule import tools

        return tools.group(intake)

    def load_commands() -> list[Command]:
        from firmware.features.schedule.commands import schedule_commands

        return schedule_commands(scheduler)

    def tell_news(job: Job, detail: str) -> None:
        from firmware.features.schedule.news import News

        scheduler.on_finish = News(scheduler, reporter).follow
        scheduler.on_finish(job, detail)

    def watch_motion() -> None:
        parts.imu.keep_on(scheduler, scheduler.waits_for(device_events.GESTURES))

    clock, events, registry, shell = parts.clock, parts.events, parts.registry, parts.shell
    jobs = Jobs(clock, events)
    reporter = Reporter(
        jobs, parts.delivery, parts.dispatcher, parts.conversations, parts.wifi, events
    )
    actions = Actions(parts.agent, parts.conversations, registry, reporter, events)
    scheduler = Scheduler(actions.kinds(), jobs, events)
    scheduler.on_finish = tell_news  # It loads what tells at the first run.
    intake = Intake(
        scheduler, registry, parts.conversations, parts.dispatcher, parts.channels, events
    )
    device_events.follow(events, scheduler.fire)
    ringer = Ringer(jobs, parts.audio, shell)
    events.after((declared.REMINDER,), ringer.ring)
    events.after((declared.JOBS_CHANGED, BOOTED, SCREEN_LOCK, SCREEN_TURN), ringer.follow)
    events.after((declared.JOBS_CHANGED, BOOTED), watch_motion)
    events.after((declared.REMINDER,), lambda: shell.wake())
    # By then, the other features have added their kinds of job.
    events.after((BOOTED,), lambda: registry.add_group_when_needed("schedule", group))
    parts.commands.add_later(load_commands)
    parts.lan.add_tab("schedules", __name__ + ".web")
    parts.offer(intake)  # These two are for a feature that adds a kind of job.
    parts.offer(reporter)
    parts.offer(ringer)
    parts.serve("scheduler", scheduler.run())
    clock_app, automations = __name__ + ".pages.clock", __name__ + ".pages.automations"
    shell.add_app(frames.App("clock", "Clock", icons.CLOCK, theme.ORANGE, clock_app, "dock"))
    shell.add_app(frames.App("automations", "Automations", icons.REPEAT, theme.VIOLET, automations))
    shell.add_row(frames.AGENT, icons.REPEAT, "Automations", automations, has_summary=False)
    shell.add_section(frames.PERMISSIONS, __name__ + ".pages.permissions_section")
    shell.add_section(frames.GLANCE, __name__ + ".pages.glance")
    shell.add_section(frames.LOCKED, __name__ + ".pages.locked_section")
    return scheduler
