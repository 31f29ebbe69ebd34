"""A job's trigger: how it is checked, and when it next makes the job due."""

import re
from typing import TYPE_CHECKING, Mapping, cast

from firmware.features.schedule.cron import Cron, moment_of
from system import dates
from system.errors import Failure
from system.text import lower

if TYPE_CHECKING:
    from firmware.features.schedule.job import JobTrigger
    from system.clock import Clock
    from system.zones import Zone

YEAR_S = 366 * dates.DAY_S
MAX_FIELD_CHARS = 200
KIND_OF = {
    "at": "once",
    "in_sec": "once",
    "cron_expr": "cron",
    "interval_sec": "interval",
    "trigger_event": "on_event",
}
_LAST_YEAR = 2099
_DATE = r"(\d\d\d\d)[-/.](\d\d?)[-/.](\d\d?)[t ,]+"
_TIME = r"(\d\d?)(:(\d\d)(:(\d\d)(\.\d+)?)?)? *([ap]m)? *(z|z?([-+]\d\d?):?(\d\d)?)?$"
_SPELLINGS = (
    ("年", "-"), ("月", "-"), ("日", " "), ("：", ":"), ("，", ","),
    ("a.m.", "am"), ("p.m.", "pm"), ("utc", "z"), ("gmt", "z"),
)  # fmt: skip
_AT_FORM = "at is a local time, as YYYY-MM-DD HH:MM, or HH:MM for the next such time."
_NO_SUCH_TIME = "There is no such time of day. " + _AT_FORM


def checked(fields: Mapping[str, object], clock: Clock, events: list[str]) -> JobTrigger:
    """The trigger among `fields`, as it is stored."""
    kind = fields.get("kind")
    wanted = sorted(name for name in KIND_OF if kind in (None, KIND_OF[name]))
    # Models fill the fields that they do not mean with 0 or "".
    given = [name for name in wanted if fields.get(name)]
    if len(given) != 1:
        raise _bad("Give exactly one of: " + ", ".join(wanted) + ".")
    name, value = given[0], fields[given[0]]
    if not (isinstance(value, str) or name.endswith("_sec")):
        raise _bad(f"{name} must be text.")
    if isinstance(value, str):
        if len(value) > MAX_FIELD_CHARS:
            raise _bad(f"{name} holds at most {MAX_FIELD_CHARS} characters.")
        value = " ".join(value.lower().split())
        for written, plain in () if name == "trigger_event" else _SPELLINGS:
            value = value.replace(written, plain)
    trigger = cast("JobTrigger", {"kind": KIND_OF[name], name: value})
    if name == "at":
        _check_at(trigger["at"], clock)
    elif name == "cron_expr":
        if time := _time_of_day(trigger["cron_expr"]):  # As a person writes “every day”.
            trigger["cron_expr"] = f"{time[1]} {time[0]} * * *"
        try:
            Cron(trigger["cron_expr"])
        except ValueError as error:
            raise _bad(f"That cron expression cannot run: {error}.")
    elif name == "trigger_event":
        if lower(str(value)) not in [lower(event) for event in events]:
            raise Failure("unknown_event", "The events are: " + ", ".join(events) + ".")
    elif not (isinstance(value, int) and 1 <= value <= YEAR_S):
        raise _bad(f"{name} must be from 1 second to a year.")
    return trigger


def next_after(trigger: JobTrigger, since: int, moment: int, zone: Zone) -> int | None:
    """The first run after `moment` of a job that counts from `since`; a one-off's only run."""
    if "cron_expr" in trigger:
        return Cron(trigger["cron_expr"]).next_after(moment, zone)
    if "interval_sec" in trigger:
        period_s = trigger["interval_sec"]
        return moment + period_s - (moment - since) % period_s
    if "in_sec" in trigger:
        return since + trigger["in_sec"]
    return _moment(trigger["at"], since, zone) if "at" in trigger else None


def _check_at(text: str, clock: Clock) -> None:
    now = clock.now()
    # The minute in hand still counts as to come.
    if _moment(text, now, clock.zone) <= now - 60 and clock.is_set:
        raise Failure("in_the_past", f"That time has passed. It is now {clock.iso(now)}.")


def _moment(text: str, since: int, zone: Zone) -> int:
    date = re.match(_DATE, text)
    time = re.match(_TIME, text[len(date.group(0)) :] if date else text)
    if not time or not (time.group(2) or time.group(7)) or (time.group(8) and not date):
        raise _bad(_AT_FORM)
    hour, minute, second = _clock_time(time)
    ahead, ahead_minutes = time.group(9) or "+0", int(time.group(10) or 0)
    if ahead_minutes > 59 or abs(int(ahead)) > 14:
        raise _bad(_NO_SUCH_TIME)
    if not date:
        return Cron(f"{minute} {hour} * * *").next_after(since - second, zone) + second
    year, month, day = (int(date.group(index)) for index in (1, 2, 3))
    is_plausible = 2000 < year <= _LAST_YEAR and 1 <= month <= 12
    midnight = dates.seconds(year, month, day) if is_plausible else 0
    if dates.fields(midnight)[:3] != (year, month, day) or not is_plausible:
        raise _bad(f"There is no such date from 2001 to {_LAST_YEAR}. " + _AT_FORM)
    wall = midnight + hour * 3600 + minute * 60 + second
    if not time.group(8):
        return moment_of(wall, zone)
    return wall - int(ahead) * 3600 - int(f"{ahead[0]}{ahead_minutes}") * 60


def _time_of_day(text: str) -> tuple[int, int] | None:
    """The hour and minute of a text such as 8:00 or 8 pm, if that is all that it is."""
    time = re.match(_TIME, text)
    is_time = time and (time.group(2) or time.group(7)) and not time.group(8)
    return _clock_time(time)[:2] if time and is_time else None


def _clock_time(time: re.Match[str]) -> tuple[int, int, int]:
    hour, minute, second = (int(time.group(index) or 0) for index in (1, 3, 5))
    half = time.group(7)
    if half and 1 <= hour <= 12:
        hour = hour % 12 + (12 if half == "pm" else 0)
    if hour > 23 or max(minute, second) > 59 or (half and (half == "pm") != (hour >= 12)):
        raise _bad(_NO_SUCH_TIME)
    return hour, minute, second


def _bad(message: str) -> Failure:
    return Failure("bad_trigger", message)
