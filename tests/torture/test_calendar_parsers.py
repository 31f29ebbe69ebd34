"""A damaged calendar is refused with a reason, or gives events that lie where they were sought."""

from tests.harness.calendars import OUTLOOK_ZONE, alarm, event, feed

ZONE = ";TZID=Pacific Standard Time:"


def test_calendars(fuzz):
    async def parse(inputs):
        import json

        from firmware.features.calendar.digest import Digest
        from firmware.features.calendar.event import Event
        from firmware.features.calendar.zones import WallClock, Zones
        from system.errors import Failure
        from system.zones import Zone

        local = WallClock(Zone("Europe/Berlin").offset_s)
        begin, end = local.midnight(20878), local.midnight(20909)

        async def outcome(data, size):
            digest = Digest(local, 20878)
            try:
                for at in range(0, len(data), size):
                    await digest.feed(data[at : at + size])
                await digest.feed(b"")
                head, lines = await digest.finish()
            except Failure as failure:
                return failure.code
            zones = Zones(json.loads(json.dumps(head["zones"])), local)
            events = [Event.from_line(line) for line in lines]
            found = [each for one in events for each in one.occurrences(zones, begin, end) if each]
            assert all(begin <= each.end >= each.start < end for each in found)
            return sorted(each.start for each in found)

        outcomes = []
        for data in map(bytes.fromhex, inputs):
            outcomes.append([await outcome(data, 13), await outcome(data, 4096)])
        return outcomes

    weekly = ("RRULE:FREQ=WEEKLY;BYDAY=MO,FR;COUNT=9", "EXDATE:20270305T170000Z", alarm(":-PT5M"))
    moved = ("RECURRENCE-ID;RANGE=THISANDFUTURE:20270315", "DURATION:P2D")
    yearly = "RRULE:FREQ=YEARLY;BYWEEKNO=10,11;BYDAY=TU;BYSETPOS=-1;UNTIL=20300101T000000Z"
    corpus = (
        feed(OUTLOOK_ZONE, event("A\\, b", ZONE + "20270301T090000", *weekly)),
        feed(event("B", ":20270301", "RRULE:FREQ=DAILY"), event("B", ":20270316", *moved)),
        feed(event("C", ";TZID=Asia/Gaza:19990302T100000", yearly, "DTEND:19990302T120000Z")),
        feed(event("茶\n 茶", ":20270301T100000", "RDATE;VALUE=PERIOD:20270309T100000Z/PT1H")),
    )
    results = fuzz(parse, *(each.encode() for each in corpus))
    assert all(isinstance(whole, list) and whole for _, (_, whole) in results[: len(corpus)])
    for data, (in_pieces, whole) in results:
        assert in_pieces == whole, data
        assert isinstance(whole, list) or whole in ("not_a_calendar", "bad_calendar"), data
