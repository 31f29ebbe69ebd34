"""When a trigger is due, against Python's own time zones."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest


def runs(cases):
    from firmware.features.schedule.cron import Cron
    from system.zones import Zone

    found = []
    for expression, zone, moment, count in cases:
        found.append([])
        for _ in range(count):
            moment = Cron(expression).next_after(moment, Zone(zone))
            found[-1].append(moment)
    return found


def stamp(iso):
    return int(datetime.fromisoformat(iso).timestamp())


@pytest.fixture
def next_runs(micropython):
    def local(expression, zone, start, count):
        [moments] = micropython(runs, [(expression, zone, stamp(start), count)])
        return [
            datetime.fromtimestamp(m, ZoneInfo(zone)).isoformat("T", "minutes") for m in moments
        ]

    return local


@pytest.mark.parametrize(
    ("expression", "zone", "start", "expected"),
    [
        ("0 9 * * *", "Asia/Shanghai", "2027-01-01T00:59:59Z", "01-01T09:00+08 01-02T09:00+08"),
        ("30 2 * * *", "America/New_York", "2027-03-13T12:00Z", "03-14T03:00-04 03-15T02:30-04"),
        ("0,30 2 * * *", "Europe/Berlin", "2027-03-27T12:00Z", "03-28T03:00+02 03-29T02:00+02"),
        ("30 1 * * *", "America/New_York", "2027-11-06T12:00Z", "11-07T01:30-04 11-08T01:30-05"),
        ("15 2 * * *", "Australia/Lord_Howe", "2027-10-02T01:00Z", "10-03T02:30+11 10-04T02:15+11"),
        ("0 0 * * *", "America/Santiago", "2027-09-04T12:00Z", "09-05T01:00-03 09-06T00:00-03"),
        ("0 8 13 * FRI", "UTC", "2027-01-08T09:00Z", "01-13T08:00+00 01-15T08:00+00"),
        (" 0  8 * Feb sat-sun", "UTC", "2027-01-01T00:00Z", "02-06T08:00+00 02-07T08:00+00"),
        ("5/20 9-17/4 ? * 7", "UTC", "2027-01-03T09:30Z", "01-03T09:45+00 01-03T13:05+00"),
        ("0 9 L * *", "UTC", "2028-01-31T09:00Z", "02-29T09:00+00 03-31T09:00+00"),
        ("0 9 * * MON#1", "UTC", "2027-01-04T09:00Z", "02-01T09:00+00 03-01T09:00+00"),
        ("0 9 ? * 5L", "UTC", "2027-04-01T00:00Z", "04-30T09:00+00 05-28T09:00+00"),
        ("0 9 * * Friday-Monday", "UTC", "2027-01-03T09:00Z", "01-04T09:00+00 01-08T09:00+00"),
        ("0 9 1 nov-jan *", "UTC", "2027-12-01T09:00Z", "01-01T09:00+00 11-01T09:00+00"),
        ("0 9 * * 1, 3", "UTC", "2027-01-01T00:00Z", "01-04T09:00+00 01-06T09:00+00"),
        ("@monthly", "UTC", "2027-01-01T00:00Z", "02-01T00:00+00 03-01T00:00+00"),
    ],
)
def test_next_runs(next_runs, expression, zone, start, expected):
    assert [run[5:-3] for run in next_runs(expression, zone, start, 2)] == expected.split()


def test_the_29th_of_february(next_runs):
    found = next_runs("0 0 29 2 *", "UTC", "2027-01-01T00:00Z", 2)
    assert found == ["2028-02-29T00:00+00:00", "2032-02-29T00:00+00:00"]


def test_through_every_change_a_daily_job_runs_once_and_a_frequent_one_keeps_its_rhythm(
    micropython,
):
    changes = []
    for zone in ("Europe/London", "America/Santiago", "Australia/Lord_Howe", "America/Nuuk"):
        days = [datetime(2027, 1, 1, 12, tzinfo=UTC) + timedelta(n) for n in range(365)]
        offsets = [day.astimezone(ZoneInfo(zone)).utcoffset() for day in days]
        changed = [n for n in range(364) if offsets[n] != offsets[n + 1]]
        changes += [(zone, int(days[n - 1].timestamp())) for n in changed]
    assert len(changes) == 8
    frequent = micropython(runs, [("*/15 * * * *", zone, start, 300) for zone, start in changes])
    assert frequent == [[start + 900 * n for n in range(1, 301)] for _, start in changes]
    daily = [(f"15 {hour} * * *", *change, 4) for hour in (0, 1, 2, 23) for change in changes]
    for moments in micropython(runs, daily):
        assert all(23 * 3600 <= b - a <= 25 * 3600 for a, b in pairwise(moments))


def test_a_time_as_people_and_models_spell_it(jobs):
    jobs.in_zone("America/New_York")
    for at, expected in {
        "2040-07-04 09:05": "2040-07-04T09:05:00-04:00",
        " 2040/7/4  9:05 PM ": "2040-07-04T21:05:00-04:00",
        "2040-07-04T12:05:30 am": "2040-07-04T00:05:30-04:00",
        "2040-07-04T13:05:00.000Z": "2040-07-04T09:05:00-04:00",
        "2040-07-04T09:05-03:30": "2040-07-04T08:35:00-04:00",
        "2040-07-04, 9 p.m.": "2040-07-04T21:00:00-04:00",
        "2040年7月4日 9：05": "2040-07-04T09:05:00-04:00",
        "2040-07-04 13:05 UTC": "2040-07-04T09:05:00-04:00",
        "2040-07-04 21:05 GMT+8": "2040-07-04T09:05:00-04:00",
        "2040-07-04 21:05:00+0800": "2040-07-04T09:05:00-04:00",
        "2040-03-11 02:30": "2040-03-11T03:00:00-04:00",
        "2040-11-04 01:30": "2040-11-04T01:30:00-04:00",
    }.items():
        assert jobs.add(kind="once", at=at, in_sec=0, prompt="Go")["next_run"] == expected


def test_a_bad_job_is_refused_with_its_cause_and_nothing_is_stored(jobs):
    for fields, cause in (
        ({"at": "04/07/2040 09:00"}, "YYYY-MM-DD"),
        ({"at": "2041-02-29 09:00"}, "no such date"),
        ({"at": "2040-07-04"}, "YYYY-MM-DD HH:MM"),
        ({"at": "9"}, "HH:MM"),
        ({"at": "15:00 am"}, "no such time"),
        ({"at": "2040-07-04 09:00+99:00"}, "no such time"),
        ({"cron_expr": "0 9 * * 1#6"}, "one weekday"),
        ({"cron_expr": "0 9 */9 * 1#5"}, "needs * as its day"),
        ({"at": "24:00"}, "no such time"),
        ({"at": "2020-01-01 09:00"}, "in_the_past"),
        ({"kind": "once", "at": "09:00", "in_sec": 5}, "exactly one of: at, in_sec"),
        ({"kind": "cron", "in_sec": 5}, "cron_expr"),
        ({"cron_expr": "0 0 9 * * *"}, "five fields"),
        ({"cron_expr": "0 24 * * *"}, "hour must be from 0 to 23"),
        ({"cron_expr": "*/0 * * * *"}, "step"),
        ({"cron_expr": "0 9-5 * * *"}, "backwards"),
        ({"cron_expr": "0 0 31 2,4 *"}, "has a day 31"),
        ({"interval_sec": -1}, "at least"),
        ({"trigger_event": "sunrise"}, "wifi_connected"),
        ({"in_sec": 5, "prompt": " "}, "needs prompt"),
        ({"in_sec": 5, "prompt": "x" * 5000}, "4096 bytes"),
        ({"in_sec": 5, "do": "tool", "tool": "nothing"}, "unknown_tool"),
        ({"in_sec": 5, "do": "tool", "tool": "notes"}, "action is required"),
        ({"in_sec": 5, "do": "tool", "tool": "schedule"}, "cannot make"),
        ({"in_sec": 5, "do": "emit", "event_type": "Shake"}, "only the device"),
        ({"in_sec": 5, "do": "app", "app": "absent"}, "no such app"),
    ):
        assert cause in jobs.refusal(**({"prompt": "Go"} | fields)), fields
    assert jobs.all() == []
