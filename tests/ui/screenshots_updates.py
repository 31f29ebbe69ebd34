"""Updates, safe mode and a pushed app: `make screenshots`."""

from tabclaw import signing
from tests.harness.feed import (
    Feed,
    as_version,
    new_key,
    open_updates,
    rebooted,
    trust,
    without_module,
)
from tests.harness.lan import Lan

NOTES = "Replies start sooner on slow networks.\nAlarms keep their time across time zones."


def test_updates(screen, built, tmp_path, shots):
    device = screen.device
    device.expect_error("ImportError")
    open_updates(screen)
    shots.take(screen, "updates-not-set-up")
    key = new_key()
    trust(device, key, "apps", "workshop-laptop")
    source = "# title: Tide table\n# permissions: http:tides.example.org, agent\n"
    package = signing.sign(
        key, "apps", {"name": "tides", "source": source, "issued": 1, "device": ""}
    )
    lan = Lan(device)
    screen.tap("close")
    lan.ok("POST", "/api/push", package)
    shots.take(screen, "app-waiting")
    screen.tap("tides")
    shots.take(screen, "app-pushed")
    screen.tap("Discard")
    with Feed(tmp_path) as feed:
        feed.offer(without_module(as_version(built)), notes=NOTES)
        feed.subscribe(device)
        screen.tap("Check again")
        screen.find("Install")
        shots.take(screen, "update-available")
        screen.tap("Install")
        shots.take(screen, "update-confirm")
        feed.stall_at = feed.image.stat().st_size * 5 // 8
        screen.tap("Update")
        screen.wait_for_text("62%")
        shots.take(screen, "update-progress")
        feed.close_connections()
        screen.wait_for_text("Nothing was changed")
        shots.take(screen, "update-failed")
        feed.stall_at = None
        screen.tap("Install")
        rebooted(device, lambda: screen.tap("Update"), times=2)
        screen.tap("The update was undone")
        screen.find("Install")
        shots.take(screen, "update-undone")
    for _ in range(2):
        rebooted(device, lambda: device.simulator.watchdog.advance(30_000))
    shots.take(screen, "safe-mode")
    shots.publish("updates", "update-available", "app-pushed", "safe-mode")
