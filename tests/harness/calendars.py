"""Calendar feeds for tests, servers for them, and the answers of recurring-ical-events."""

import hashlib
import socket
import subprocess
import sys
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from tests.harness.device import wait_for
from tests.harness.loopback import LoopbackServer, read_head
from tests.harness.raw_server import answer

OUTLOOK_ZONE = """BEGIN:VTIMEZONE
TZID:Pacific Standard Time
BEGIN:STANDARD
DTSTART:16010101T020000
TZOFFSETFROM:-0700
TZOFFSETTO:-0800
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=1SU;BYMONTH=11
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:-0800
TZOFFSETTO:-0700
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=2SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE"""


def event(title, start, *lines, uid=None):
    """`start` is what follows DTSTART."""
    head = ["BEGIN:VEVENT", f"UID:{uid or title}", f"SUMMARY:{title}", "DTSTART" + start]
    return "\n".join([*head, "DTSTAMP:20260101T000000Z", *lines, "END:VEVENT"])


def alarm(trigger, action="DISPLAY"):
    return f"BEGIN:VALARM\nACTION:{action}\nTRIGGER{trigger}\nEND:VALARM"


def feed(*parts):
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//tabclaw//tests//EN", *parts]
    return "\n".join([*lines, "END:VCALENDAR", ""]).replace("\n", "\r\n")


def busy_feed(count, years, notes_bytes=200):
    """As a working calendar: meetings over the years that end in 2027, one in ten repeating."""
    events = []
    for index in range(count):
        start = datetime(2027, 12, 31, 9 + index % 8) - timedelta(days=365 * years * index // count)
        lines = ["DURATION:PT45M", f"LOCATION:Room {index % 9}", "STATUS:CONFIRMED", "SEQUENCE:0"]
        lines += [
            "DESCRIPTION:"
            + "\n ".join(["Join the call at the usual link. " * 2] * (notes_bytes // 66))
        ]
        lines += ["RRULE:FREQ=WEEKLY;COUNT=12"] * (index % 10 == 0)
        events.append(
            event(f"Meeting {index}", f";TZID=Europe/Berlin:{start:%Y%m%dT%H%M%S}", *lines)
        )
    return feed(*events)


def expected(text, first, last, zone):
    """The start, end and title of each occurrence on these days, by recurring-ical-events."""
    zone = ZoneInfo(zone)

    def moment(value):
        value = value if isinstance(value, datetime) else datetime.combine(value, time())
        return int(value.replace(tzinfo=value.tzinfo or zone).timestamp())

    first, end = date.fromisoformat(first), date.fromisoformat(last) + timedelta(days=1)
    margin, begin, stop = timedelta(days=2), moment(first), moment(end)
    calendar = recurring_ical_events.of(icalendar.Calendar.from_ical(text))
    found = [
        [moment(each["DTSTART"].dt), moment(each["DTEND"].dt), str(each["SUMMARY"])]
        for each in calendar.between(first - margin, end + margin)
        if each.get("STATUS") != "CANCELLED"
    ]
    return sorted(e for e in found if e[0] < stop and (e[1] > begin or e[0] == begin))


async def read_on_device(text, first, last, zone, piece_bytes=2048):
    """For the `micropython` fixture. Gives what `expected` does, and the calendar's head."""
    from firmware.features.calendar import days
    from firmware.features.calendar.digest import Digest
    from firmware.features.calendar.event import Event, day_mark, touches
    from firmware.features.calendar.zones import WallClock, Zones
    from system.zones import Zone

    local, data = WallClock(Zone(zone).offset_s), bytes.fromhex(text)
    first, last = days.wall(first) // 86400, days.wall(last) // 86400
    begin, end = local.midnight(first), local.midnight(last + 1)
    digest = Digest(local, first)
    for at in range(0, len(data), piece_bytes):
        await digest.feed(data[at : at + piece_bytes])
    await digest.feed(b"")
    head, lines = await digest.finish()
    zones, marks = Zones(head["zones"], local), (day_mark(begin // 86400), day_mark(end // 86400))
    events = [Event.from_line(line) for line in lines if touches(line, *marks)]
    found = [each for one in events for each in one.occurrences(zones, begin, end) if each]
    return [[each.start, each.end, each.title] for each in found], head


class FeedServer(LoopbackServer):
    """Serves `text` at every path, with an ETag, unless `refusal` is set."""

    def __init__(self, text, tls=False):
        self.text = text
        self.refusal = None
        self.requests = []
        super().__init__(tls)

    def serve(self, connection):
        if not self.ca_pem and connection.recv(1, socket.MSG_PEEK) == b"\x16":  # A TLS hello.
            connection.sendall(answer("", status=400))
            return
        with connection.makefile("rb") as reader:
            while head := read_head(reader):
                tag = f'"{hashlib.sha256(self.text.encode()).hexdigest()}"'
                reply = answer(self.text, "text/calendar; charset=utf-8", etag=tag)
                if head[2].get("if-none-match") == tag:
                    reply = answer("", status=304)
                with self.changing():
                    self.requests.append(head)
                connection.sendall(self.refusal or reply)


@contextmanager
def radicale(folder, user, password):
    """A real CalDAV server on loopback. Gives its origin."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "users").write_text(f"{user}:{password}\n")
    options = {
        "config": "",
        "server-hosts": f"127.0.0.1:{port}",
        "storage-filesystem-folder": folder / "collections",
        "auth-type": "htpasswd",
        "auth-htpasswd-filename": folder / "users",
        "auth-htpasswd-encryption": "plain",
        "auth-delay": 0,
    }
    command = [sys.executable, "-m", "radicale", *(f"--{k}={v}" for k, v in options.items())]

    def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command) as server:
        try:
            wait_for(listens)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
