"""A calendar of 600 events over two years, at a Tab5's speed."""

from tests.bench.paced import Paced, busy_ms
from tests.harness.calendars import FeedServer, busy_feed


def test_600_events(boot, tmp_path, figure):
    device = boot(device_speed=True, trace=tmp_path / "trace")
    paced = Paced(device, tmp_path / "trace", figure)
    with FeedServer(busy_feed(600, 2)) as server, paced.recording() as adding:
        device.tool("calendar", action="add", name="Work", url=server.origin)
    paced.report("Reading a feed of 600 events", busy_ms(adding), "ms of CPU", adding)
    paced.report_stall("reading a calendar", adding)
    with paced.recording() as listing:
        assert device.tool("calendar", action="list", start="2027-03-01", end="2027-03-01")[
            "events"
        ]
    paced.report("Listing one day of them", busy_ms(listing), "ms of CPU", listing, at_most=500)
    paced.report_stall("listing a day", listing)
