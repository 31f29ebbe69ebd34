"""The scheduler, its tools, the events that trigger jobs, and the ringing of reminders."""

from typing import TYPE_CHECKING, Any

from firmware.features.app_jobs import tools as app_schedule
from firmware.features.schedule import declared as declared
from firmware.features.schedule import tools as schedule
from firmware.features.schedule.job import APP
from firmware.features.schedule.reminder_claims import ReminderClaims
from firmware.features.schedule.ringer import Ringer
from firmware.features.schedule.scheduler import Scheduler
from tools_registry.tool import Group
from ui import frames, icons, theme

if TYPE_CHECKING:
    from firmware.features.schedule.job import Job
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> Scheduler:
    async def perform(job: Job, cause: str) -> tuple[str, str]:
        from firmware.features.schedule import actions as job_actions

        return await job_actions.perform(parts, job, cause)

    def on_event(event: dict[str, Any]) -> None:
        # At boot too, as the power may have gone between the removal and this.
        kind = event["kind"]
        if kind in ("booted", "revoked") or (kind == "channel" and event["state"] == "off"):
            _remove_jobs_of_former_guests(parts)

    def load_commands() -> list[Command]:
        from firmware.features.schedule.commands import schedule_commands

        return schedule_commands(scheduler, parts.clock)

    scheduler = parts.scheduler = Scheduler(parts.clock, parts.events, perform)
    desk = schedule.JobIntake(
        scheduler, parts.clock, parts.registry, parts.apps.library, parts.conversations,
        parts.dispatcher.address_of, parts.dispatcher.chats.sender,
    )  # fmt: skip
    tools = [schedule.tool(desk), app_schedule.tool(desk)]
    parts.registry.add_group(Group("schedule", "reminders, alarms, timed or repeating jobs", tools))
    parts.hooks.add(ReminderClaims())
    Ringer(parts)
    parts.events.after(("reminder",), lambda: parts.shell.wake())
    parts.events.subscribe(on_event)
    parts.events.subscribe(_Triggers(scheduler).on_event)
    parts.commands.add_later(load_commands)
    parts.lan.add_tab("schedules", __name__ + ".web")
    parts.serve("scheduler", scheduler.run())
    shell, pages = parts.shell, __name__ + ".pages."
    shell.add_app(frames.App("clock", "Clock", icons.CLOCK, theme.ORANGE, pages + "clock"))
    shell.add_app(
        frames.App("automations", "Automations", icons.REPEAT, theme.VIOLET, pages + "automations")
    )
    shell.add_row(frames.AGENT, icons.REPEAT, "Automations", pages + "automations")
    return scheduler


def _remove_jobs_of_former_guests(parts: Parts) -> None:
    jobs = parts.scheduler.jobs
    for job in jobs.all():
        if job.is_guest and job.address:
            sender = job.sender or parts.dispatcher.chats.sender(job.address) or ""
            if not parts.channels.knows(job.address.partition(":")[0], sender):
                jobs.remove(job)


class _Triggers:
    """Turns the device's events into those that a job can wait for."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._states = {"wifi_connected": False, "battery_low": False}

    def on_event(self, event: dict[str, Any]) -> None:
        kind, jobs = event["kind"], self._scheduler.jobs
        if kind in ("trigger", "gesture"):
            self._scheduler.fire(event["name"], event.get("detail", ""))
        elif kind == "booted":
            self._scheduler.fire("boot")
        elif kind == "wifi":
            self._follow(event["state"] == "online", "wifi_connected", "wifi_disconnected")
        elif kind == "battery" and event["state"] != "unknown":
            self._follow(event["low"], "battery_low")
            is_plugged = event["state"] != "discharging"
            self._follow(is_plugged, "charger_connected", "charger_disconnected")
        elif kind == "app_deleted":
            for job in jobs.all(APP):
                if job.task["app"] == event["name"]:
                    jobs.remove(job)

    def _follow(self, is_on: bool, rise: str, fall: str = "") -> None:
        was_on = self._states.get(rise, is_on)
        self._states[rise] = is_on
        if is_on != was_on and (is_on or fall):
            self._scheduler.fire(rise if is_on else fall)
