"""Setting and cancelling reminders. The clock says 10:00 when each is asked for."""

from datetime import timedelta

from tabclaw.evaluation.scratch import Scratch
from tabclaw.evaluation.state import Job, State
from tabclaw.evaluation.task import Task

_FRIDAY = 4


def _only_job(state: State, word: str) -> Job | None:
    jobs = state.jobs
    return jobs[0] if len(jobs) == 1 and word in jobs[0].words and jobs[0].next_run else None


def _due_in(state: State, device: Scratch, word: str) -> timedelta | None:
    """From 10:00, by the wall clock."""
    job = _only_job(state, word)
    if not job or job.repeats or not job.next_run:
        return None
    return job.next_run.replace(tzinfo=None) - device.start.replace(tzinfo=None)


def _repeats(state: State, word: str, when: str) -> bool:
    job = _only_job(state, word)
    return job is not None and job.when == when


def _is_in_40_minutes(state: State, device: Scratch) -> bool:
    due = _due_in(state, device, "laundry")
    # A slow model starts the 40 minutes late.
    return due is not None and timedelta(minutes=39) <= due <= timedelta(minutes=50)


def _is_on_friday(state: State, device: Scratch) -> bool:
    days = (_FRIDAY - device.start.weekday()) % 7
    fridays = [timedelta(days, hours=5)] + [timedelta(7, hours=5)] * (days == 0)
    return _due_in(state, device, "parcel") in fridays


def _two_reminders(device: Scratch) -> None:
    for at, words in (("17:00", "Water the plants"), ("16:00", "Go to the dentist")):
        device.tool("schedule", action="add", kind="once", at=at, do="remind", prompt=words)


TASKS = (
    Task(
        "remind-soon",
        "Remind me in 40 minutes to take the laundry out",
        _is_in_40_minutes,
        "jobs",
    ),
    Task(
        "remind-weekdays",
        "Every weekday at 7:30, remind me to take my vitamins",
        lambda state, _: _repeats(state, "vitamin", "Weekdays at 07:30"),
        "jobs",
    ),
    Task(
        "remind-tomorrow",
        "Tomorrow at 8:15 pm, remind me to call Anna",
        lambda state, device: _due_in(state, device, "anna") == timedelta(1, hours=10, minutes=15),
        "jobs",
        is_held_out=True,
    ),
    Task(
        "remind-cancel",
        "Cancel my dentist reminder",
        lambda state, _: _only_job(state, "plants") is not None,
        "jobs",
        _two_reminders,
    ),
    Task(
        "remind-friday",
        "I have to post a parcel on Friday. Ping me at 3 in the afternoon.",
        _is_on_friday,
        "jobs",
    ),
    Task(
        "remind-spanish",
        "Recuérdame cada domingo a las 18:00 que llame a Lucas",
        lambda state, _: _repeats(state, "lucas", "Sun at 18:00"),
        "jobs",
        is_held_out=True,
    ),
)
