"""A job's trigger and task, in words for a person."""

from typing import TYPE_CHECKING, Iterator

from firmware.features.schedule.cron import weekly
from firmware.features.schedule.job import subject
from firmware.features.schedule.kind import kind_of
from system import jsontext

if TYPE_CHECKING:
    from firmware.features.schedule.job import JobTask, JobTrigger
    from firmware.features.schedule.kind import JobKind
    from system.clock import Clock

_DAYS = "Sun Mon Tue Wed Thu Fri Sat"
_DAY_SETS = {"0123456": "Every day", "12345": "Weekdays", "06": "Weekends"}
_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


def span(seconds: int) -> str:
    size, unit = next(each for each in _UNITS if seconds % each[0] == 0)
    return f"{seconds // size} {unit}" + ("" if seconds == size else "s")


def days(weekdays: list[int]) -> str:
    names = ", ".join(_DAYS.split()[day] for day in sorted(weekdays, key=lambda day: day or 7))
    return _DAY_SETS.get("".join(str(day) for day in weekdays), names)


def moment(clock: Clock, when: int) -> str:
    """Such as "Wed 2030-05-01 09:00"."""
    weekday = _DAYS.split()[(clock.local(when)[6] + 1) % 7]
    return weekday + " " + clock.iso(when)[:16].replace("T", " ")


def outcome(task: JobTask, said: str) -> str:
    """What a run gave. A tool's is JSON, which becomes a line for each value."""
    try:
        result = jsontext.loads(said) if task["do"] == "tool" else None
    except ValueError:  # An error, or a result that was cut short.
        return said
    return "\n".join(_lines(result, "")) or "Done." if isinstance(result, dict) else said


def _lines(value: object, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key in sorted(value):
            yield from _lines(value[key], (name + " " + key.replace("_", " ")).strip())
    elif isinstance(value, list) and any(isinstance(each, (dict, list)) for each in value):
        for number, inner in enumerate(value, 1):
            yield from _lines(inner, f"{name} {number}")
    else:
        items = [_plain(each) for each in (value if isinstance(value, list) else [value])]
        yield f"{name}: {', '.join(items) or 'none'}"


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def when(trigger: JobTrigger) -> str:
    if "at" in trigger:
        return "Once, at " + trigger["at"].upper().replace("T", " ")
    if "in_sec" in trigger:
        return "Once, after " + span(trigger["in_sec"])
    if "interval_sec" in trigger:
        period = span(trigger["interval_sec"])
        return "Every " + (period[2:] if period.startswith("1 ") else period)
    if "trigger_event" in trigger:
        return "On " + trigger["trigger_event"].replace("_", " ")
    if setting := weekly(trigger["cron_expr"]):
        return f"{days(setting[2])} at {setting[0]:02}:{setting[1]:02}"
    return "Cron " + trigger["cron_expr"]


def what(task: JobTask, kinds: list[JobKind]) -> str:
    kind = kind_of(task, kinds)
    arguments = " with " + jsontext.dumps(task["args"]) if task.get("args") else ""
    return f"{kind.verb if kind else task['do']} {subject(task)}{arguments}"
