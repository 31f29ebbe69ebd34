"""Feeds mean on the device what they mean to recurring-ical-events."""

import os
import random
from datetime import UTC, datetime, timedelta

import pytest

from tabclaw.paths import TREE
from tests.harness.calendars import OUTLOOK_ZONE, event, expected, feed, read_on_device

BERLIN, OUTLOOK = ";TZID=Europe/Berlin:", ';TZID="Pacific Standard Time":'
DAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
HOUR = "DURATION:PT1H"
FAMILY = feed(
    event("Moved first", BERLIN + "20270318T200000", "RECURRENCE-ID:20270316T170000Z", uid="Choir"),
    event(
        "Choir",
        BERLIN + "20190108T180000",
        "DTEND" + BERLIN + "20190108T193000",
        "RRULE:FREQ=WEEKLY;UNTIL=20270413T160000Z",
        "EXDATE" + BERLIN + "20270302T180000,20270309T180000",
        "EXDATE:20270406T160000Z",
        "RDATE" + BERLIN + "20270327T110000",
        "RDATE;VALUE=PERIOD:20270401T080000Z/PT5H",
    ),
    event("Off", BERLIN + "20270323T180000", "RECURRENCE-ID" + BERLIN + "20270323T180000",
          "STATUS:CANCELLED", uid="Choir"),
    event("Called off", ":20270310T100000Z", "STATUS:CANCELLED"),
    event("Birthday", ";VALUE=DATE:19500315", "RRULE:FREQ=YEARLY"),
    event("Leap", ";VALUE=DATE:20000229", "RRULE:FREQ=YEARLY"),
    event("Skiing", ";VALUE=DATE:20270220", "DTEND;VALUE=DATE:20270303"),
    event("Bins", ";VALUE=DATE:20270104", "RRULE:FREQ=WEEKLY;INTERVAL=2;UNTIL=20270412",
          "EXDATE;VALUE=DATE:20270315"),
    event("Bins late", ";VALUE=DATE:20270330", "RECURRENCE-ID;VALUE=DATE:20270329", uid="Bins"),
    event("Pill", ":20270326T080000", "RRULE:FREQ=DAILY;COUNT=4"),
    event("Flight", BERLIN + "20270320T220000", "DTEND;TZID=Asia/Tokyo:20270321T190000"),
    event("Stand-up", OUTLOOK + "20260105T090000", HOUR, "RRULE:FREQ=WEEKLY;BYDAY=MO;WKST=SU"),
    event("Twice", BERLIN + "20271031T023000"),
    event("Payday", ":20260130T120000Z", "RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"),
    event("Old plan", ":20270305T100000Z", "SEQUENCE:1", uid="plan"),
    event("New plan", ":20270306T100000Z", "SEQUENCE:2", uid="plan"),
    event("Gym", BERLIN + "20270301T070000", HOUR, "RRULE:FREQ=WEEKLY;COUNT=8"),
    event("Later gym", BERLIN + "20270323T090000", "DURATION:PT2H",
          "RECURRENCE-ID;RANGE=THISANDFUTURE" + BERLIN + "20270322T070000", uid="Gym"),
    event("Caf\u00e9\\, tea\\; \u8336 C:\\\\temp", ":20270311T150000Z", uid="escapes"),
    OUTLOOK_ZONE,
)  # fmt: skip


def assert_same(found, wanted):
    ours, theirs = set(map(tuple, found)), set(map(tuple, wanted))
    extra, missing = sorted(ours - theirs)[:8], sorted(theirs - ours)[:8]
    if extra or missing or len(found) != len(wanted):
        pytest.fail(f"{len(found)} for {len(wanted)}\nextra: {extra}\nmissing: {missing}")


@pytest.fixture
def read(micropython):
    def run(data, first="2027-03-01", last="2027-04-30", zone="Europe/Berlin", piece_bytes=2048):
        data = data.encode() if isinstance(data, str) else data
        found, head = micropython(read_on_device, data.hex(), first, last, zone, piece_bytes)
        return sorted(found), head

    return run


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Los_Angeles", "Pacific/Auckland"])
def test_a_family_calendar(read, zone):
    found, head = read(FAMILY, "2027-03-01", "2028-03-01", zone)
    assert_same(found, expected(FAMILY, "2027-03-01", "2028-03-01", zone))
    assert len(found) > 80 and not head["unread"] and not head["unknown_zones"]


def test_a_flight_over_a_change_of_the_clocks_lands_when_it_says(read):
    """Here the library is an hour out."""
    flight = event("Flight", BERLIN + "20270327T220000", "DTEND;TZID=Asia/Tokyo:20270328T190000")
    ((_, end, _),), _ = read(feed(flight))
    assert end == datetime(2027, 3, 28, 10, tzinfo=UTC).timestamp()


@pytest.mark.simulator_only
def test_the_first_stored_format_opens(micropython):
    async def check(stored):
        from firmware.features.calendar.calendars import Calendars
        from firmware.features.calendar.declared import RUNG
        from system import files
        from system.clock import Clock
        from system.events import Events
        from system.settings import Settings

        events = Events()
        clock = Clock(None, Settings(events), events)
        files.make_folders("/flash/system/calendar")
        for name, text in stored.items():
            files.write_atomic("/flash/system/" + name, text.encode())
        calendars = Calendars(None, clock, events)
        found = await calendars.between(1803859200, 1805068800, 9)
        return [[each.title, each.start, each.alarms] for each in found], RUNG.load()["rung"]

    folder = TREE / "tests/formats/calendar-1"
    stored = {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}
    found, rung = micropython(check, stored)
    assert found == [["Choir", 1804006800, [1804005900]]] and len(rung) == 1


def test_googles_own_zone_holds_for_times_without_one(read):
    weekly = event("Call", ":20270301T150000Z", "RRULE:FREQ=WEEKLY")
    text = feed("X-WR-TIMEZONE:America/New_York", weekly, event("Lunch", ":20270310T120000"))
    assert read(text)[0] == expected(text, "2027-03-01", "2027-04-30", "Europe/Berlin")


def test_however_it_is_folded_ended_and_cut(read):
    wanted, lines = read(FAMILY)[0], FAMILY.encode().split(b"\r\n")
    for end, mark, piece_bytes in ((b"\r\n", b" ", 1), (b"\n", b"\t", 7), (b"\r", b" ", 100)):
        folded = [(end + mark).join(x[at : at + 3] for at in range(0, len(x), 3)) for x in lines]
        assert read(b"\xef\xbb\xbf" + end.join(folded), piece_bytes=piece_bytes)[0] == wanted


def test_what_cannot_be_read_is_counted_and_costs_nothing_else(read):
    attachment = "ATTACH;ENCODING=BASE64:" + "\n ".join(["QUJD" * 18] * 1000)
    text = feed(
        event("No such day", ":20270230T100000Z"),
        event("Lunar", ":20270301T100000Z", "RRULE:RSCALE=CHINESE;FREQ=YEARLY"),
        event("Flood", ":20270301T100000Z", "RRULE:FREQ=MINUTELY"),
        event("Paper", ";TZID=Nowhere:20270302T100000", attachment, uid="same"),
        event("Glass", ";TZID=/mozilla.org/20050126_1/Europe/London:20270303T100000", uid="same"),
        event("Skipped hour", BERLIN + "20270328T023000"),
    )
    found, head = read(text)
    assert [(datetime.fromtimestamp(start, UTC).isoformat()[5:16], t) for start, _, t in found] == [
        ("03-02T09:00", "Paper"),
        ("03-03T10:00", "Glass"),
        ("03-28T01:30", "Skipped hour"),
    ]
    assert (head["unread"], head["unknown_zones"]) == (3, 1)


def some(rng, choices, most=3):
    return ",".join(str(each) for each in rng.sample(list(choices), rng.randint(1, most)))


def generated_rule(rng):
    nths = [f"{n}{day}" for n in (1, 2, 3, 4, 5, -1, -2) for day in DAYS]
    month_days, months = [*range(1, 32), -1, -2, -15], f"BYMONTH={some(rng, range(1, 13))}"
    by_day, position = f"BYDAY={some(rng, DAYS, 5)}", f"BYSETPOS={some(rng, (1, 2, 3, -1, -2), 2)}"
    rule = rng.choice(
        [
            *("DAILY", "WEEKLY", "MONTHLY", "YEARLY"),
            *(f"{each};{by_day}" for each in ("DAILY", "WEEKLY", "WEEKLY", "MONTHLY")),
            *(f"{each};{months}" for each in ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")),
            f"MONTHLY;BYDAY={some(rng, nths)}",
            f"MONTHLY;BYMONTHDAY={some(rng, month_days)}",
            f"MONTHLY;BYMONTHDAY=13,14,15;{by_day}",
            f"MONTHLY;{by_day};{position}",
            f"YEARLY;{months};BYDAY={some(rng, nths)}",
            f"YEARLY;{months};{by_day};{position}",
            f"YEARLY;BYDAY={rng.choice((20, -10))}{rng.choice(DAYS)}",
            f"YEARLY;BYMONTHDAY={some(rng, month_days)}",
            f"YEARLY;BYYEARDAY={some(rng, (1, 60, 100, 366, -1, -300))}",
            f"YEARLY;BYWEEKNO={some(rng, (1, 2, 20, 51, -2))};{by_day}",
            f"WEEKLY;BYHOUR={some(rng, range(5, 24))};BYMINUTE={some(rng, range(60), 2)}",
            f"HOURLY;BYHOUR={some(rng, range(5, 24), 4)};BYDAY=MO;COUNT=20",
            "MINUTELY;INTERVAL=25;BYHOUR=9,10;COUNT=30",
        ]
    )
    if "LY;BYHOUR" not in rule and "INTERVAL" not in rule:
        rule += f";INTERVAL={rng.choice((1, 1, 2, 3, 5))}"
    if "COUNT" not in rule:
        until = f";UNTIL=2027{rng.randint(1, 12):02}15T120000Z"
        rule += rng.choice(("", "", until, f";COUNT={rng.randint(1, 60)}"))
    return f"RRULE:FREQ={rule};WKST={rng.choice(('MO', 'SU', 'TH'))}"


def test_generated_rules(read):
    rng = random.Random(os.environ.get("TORTURE_SEED", ""))
    for _ in range(40 if os.environ.get("TORTURE") else 2):
        events = []
        for index in range(75):
            start = datetime(2027, 6, 1, rng.randint(5, 21)) - timedelta(days=rng.randint(0, 900))
            zone = rng.choice(
                (BERLIN, ";TZID=Australia/Sydney:", ";TZID=America/New_York:", OUTLOOK)
            )
            rule = generated_rule(rng)
            lines = [f"DURATION:{rng.choice(('PT0S', 'PT50M', 'P2D'))}", rule]
            lines += [f"EXDATE{zone}{start + timedelta(weeks=rng.randint(0, 99)):%Y%m%dT%H%M%S}"]
            title = f"{index} {start:%F} {rule}".replace(";", " ").replace(",", " ")
            events.append(event(title, f"{zone}{start:%Y%m%dT%H%M%S}", *lines))
        text = feed(OUTLOOK_ZONE, *events)
        found, head = read(text, "2026-12-20", "2028-01-10")
        wanted = expected(text, "2026-12-20", "2028-01-10", "Europe/Berlin")
        assert_same(found, wanted)
        assert len(found) > 500 and not head["unread"]
