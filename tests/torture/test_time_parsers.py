"""Damaged times are refused with a reason, and those that are taken mean what they say."""

import re
from datetime import UTC, datetime, timedelta

START = datetime(2030, 2, 27, 22, 58, tzinfo=UTC)


def first_match(minutes, hours, days, months, weekdays, takes_either_day):
    """By walking the calendar."""
    midnight = START.replace(hour=0, minute=0)
    while True:
        matches = midnight.day in days, midnight.isoweekday() % 7 in weekdays
        if midnight.month in months and (any if takes_either_day else all)(matches):
            times = (midnight.replace(hour=h, minute=m) for h in hours for m in minutes)
            if found := min((time for time in times if time > START), default=None):
                return found.timestamp()
        midnight += timedelta(days=1)


def test_cron(fuzz):
    def parse(inputs):
        from firmware.features.schedule.cron import Cron
        from system import dates
        from system.zones import Zone

        start = dates.seconds(2030, 2, 27) + 22 * 3600 + 58 * 60

        def outcome(data):
            try:
                cron = Cron(data.decode())
            except UnicodeError:
                return "it is not text"
            except ValueError as error:
                return str(error)
            fields = [cron.minutes, cron.hours, cron.days, cron.months, cron.weekdays]
            return fields, [cron.next_after(start, Zone(name)) for name in ("UTC", "Asia/Gaza")]

        return [outcome(bytes.fromhex(data)) for data in inputs]

    corpus = (b"0 9 * * mon-fri", b"*/15 0-6/2 1,15,29 feb-4 7", b"59 2 31 */2 */3", b"@weekly")
    corpus += (b"0 0 L 2 ?", b"0 0 ? * 1#2", b"0 0 * 2 5L")
    for data, outcome in fuzz(parse, *corpus):
        if isinstance(outcome, str):
            assert outcome.startswith(("it", "none of", "# and L", "a weekday")), data
            continue
        fields, (in_utc, with_daylight_saving) = outcome
        assert min(in_utc, with_daylight_saving) > START.timestamp(), data
        words = re.sub(rb",\s+", b",", data.lower().replace(b"?", b"*")).split()
        if len(words) == 5 and re.search(b"[l#]", words[2] + words[4]):
            continue  # Quartz's additions, which the walk does not know.
        takes_either_day = len(words) == 5 and b"*" not in (words[2][:1], words[4][:1])
        assert in_utc == first_match(*fields, takes_either_day), data


def test_a_one_off_time(fuzz):
    def parse(inputs):
        from firmware.features.schedule import trigger
        from system.errors import Failure
        from system.zones import Zone

        def outcome(data):
            try:
                return trigger.next_after({"at": data.decode().lower()}, 0, 0, Zone("UTC"))
            except (Failure, UnicodeError):
                return None

        return [outcome(bytes.fromhex(data)[: trigger.MAX_FIELD_CHARS]) for data in inputs]

    corpus = (b"2030-02-28T09:30:15.5+05:30", b"2032-02-29 23:59", b"2030/1/2 9:05 pm", b"7:30")
    results = fuzz(parse, *corpus)
    assert all(moment for _, moment in results[: len(corpus)])
    for data, moment in results:
        try:
            meant = datetime.fromisoformat(data.decode())
        except ValueError:
            continue
        meant = meant.replace(microsecond=0, tzinfo=meant.tzinfo or UTC)
        assert moment in (None, meant.timestamp()), data


def test_retry_after(fuzz):
    def parse(inputs):
        from agent.providers.retry_after import wait_ms
        from system.text import decode

        def waits(text):
            headers = {"retry-after": text, "date": "Tue, 01 Jan 2030 00:00:00 GMT"}
            return [wait_ms(headers, ""), wait_ms({"retry-after-ms": text}, ""), wait_ms({}, text)]

        return [waits(decode(bytes.fromhex(data))) for data in inputs]

    results = fuzz(parse, b"2.5", b"Tue, 01 Jan 2030 00:00:07 GMT", b"try again in 20ms")
    assert [waits for _, waits in results[1:3]] == [[7000, None, None], [None, None, 20]]
    for data, waits in results:
        assert all(0 <= (wait or 0) <= 7 * 24 * 3600 * 1000 for wait in waits), data


def test_a_time_servers_reply(fuzz):
    def parse(inputs):
        from system import sntp

        def outcome(data):
            try:
                return sntp.parse(data, b"8 bytes.")
            except ValueError:
                return None

        return [outcome(bytes.fromhex(data)) for data in inputs]

    reply = b"\x24\x02" + bytes(22) + b"8 bytes." + bytes(8) + (4_000_000_000 << 32).to_bytes(8)
    results = fuzz(parse, reply)
    assert results[0][1] == 1_791_011_200
    assert all(moment is None or data[24:32] == b"8 bytes." for data, moment in results)
