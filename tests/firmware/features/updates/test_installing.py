"""Updates that go well, that are rolled back, and that lose power."""

import errno
import os
import signal
import threading
from pathlib import Path

import pytest

from tabclaw.sim.hardware.part import Refusal, wire_call
from tests.harness.feed import (
    NEW,
    NEWER,
    OLD,
    as_version,
    confirm,
    open_updates,
    rebooted,
    settled,
    without_module,
)


@pytest.fixture
def owner(screen, feed):
    """At Settings > Updates, with a note to lose."""
    screen.device.tool("notes", action="append", name="kept", text="milk")
    feed.subscribe(screen.device)
    open_updates(screen)
    screen.find("Install")
    return screen


def runs(device):
    assert "milk" in device.tool("notes", action="read", name="kept")["text"]
    return device.request("hello")["fw"], device.simulator.slots.running_slot


def test_the_row_in_settings_follows_a_check(screen, feed):
    feed.subscribe(screen.device)
    screen.device.request("open_settings")
    screen.scroll_to("Updates")
    screen.device.request("update", op="check")
    screen.wait_for_text(f"Version {NEW} is")


def test_an_update_is_confirmed_booted_and_kept_and_the_next_takes_the_other_slot(
    owner, feed, built, new_program
):
    device = owner.device
    assert owner.shows("Faster chat.") and owner.shows("Signed by Workshop key")
    owner.tap("Install")
    owner.tap("Not now")
    assert not device.simulator.slots.path(1).exists()

    rebooted(device, lambda: confirm(owner))
    assert Path(f"/proc/{device.simulator.interpreter_pid}/exe").read_bytes() == new_program
    owner.tap("Updated")
    owner.wait_for_text("This is the latest version.")
    device.power_cycle()
    assert runs(device) == (NEW, 1)

    feed.offer(as_version(built, NEWER), NEWER)
    open_updates(owner)
    rebooted(device, lambda: confirm(owner))
    assert settled(device)["last"]["outcome"] == "installed"
    assert runs(device) == (NEWER, 0)


def test_progress_shows_and_the_owner_can_cancel(owner, feed):
    feed.stall_at = feed.image.stat().st_size // 2 + 8192
    confirm(owner)
    owner.wait_for_text("50%")
    owner.tap("Cancel")
    feed.wait_for_hangup()
    owner.find("Install")
    assert runs(owner.device) == (OLD, 0)


def test_the_restart_waits_for_the_agent(owner):
    device = owner.device
    device.request("mode", standalone=0)
    id = device.submit("Take your time")
    confirm(owner)
    owner.wait_for_text("Waiting for the agent")
    rebooted(device, lambda: device.request("chat_response", id=id, text="Done"))
    assert runs(device) == (NEW, 1)


@pytest.mark.parametrize(
    "fault, reason",
    [
        ("exception", "ImportError"),
        ("crash", "It crashed."),
        ("hang", "the watchdog restarted it"),
        ("mislabelled", "The image holds version " + NEW),
        ("no Wi-Fi", "It could not join Wi-Fi."),
    ],
)
def test_an_image_that_does_not_prove_healthy_is_rolled_back(
    owner, feed, new_program, fault, reason
):
    device, simulator = owner.device, owner.device.simulator
    device.expect_error("ImportError" if fault == "exception" else "stopped with status -6")
    device.request("settings", set={"update_trial_s": 3600})
    if fault == "exception":
        feed.offer(without_module(new_program))
        device.request("update", op="check")
    elif fault == "mislabelled":
        feed.resign(version=NEWER)
        device.request("update", op="check")
    elif fault == "no Wi-Fi":
        device.request("settings", set={"update_wifi_wait_s": 1})
        before(
            simulator.slots, "set_boot", lambda: setattr(device.hardware.wifi, "in_range", False)
        )

    def update():
        rebooted(device, lambda: confirm(owner))
        if fault in ("crash", "hang"):
            assert device.request("update").items() >= {"state": "trial", "fw": NEW}.items()
            os.kill(
                simulator.interpreter_pid, signal.SIGSTOP if fault == "hang" else signal.SIGABRT
            )
        if fault == "hang":
            simulator.watchdog.advance(30_000)

    rebooted(device, update, times=2)
    owner.wait_for_text("The update was undone")
    assert reason in device.request("update")["last"]["reason"]
    assert runs(device) == (OLD, 0)


def before(slots, name, action, nth=1):
    """Calls `action` just before the firmware's nth call of this kind is carried out."""
    method, calls = getattr(slots, name), []

    @wire_call
    def spy(request):
        calls.append(request)
        if len(calls) == nth:
            action()
        return method(request)

    setattr(slots, name, spy)


def test_a_power_cut_at_each_step_leaves_working_firmware_and_a_way_on(owner, feed):
    device, simulator = owner.device, owner.device.simulator
    slots, blocks = simulator.slots, -(-feed.image.stat().st_size // 4096)

    def update_until(name, nth=1, last_act=lambda: None):
        is_cut = threading.Event()

        def cut():
            last_act()
            threading.Thread(target=device.power_off).start()
            device.wait_for(lambda: not simulator.is_on)
            is_cut.set()
            raise Refusal(errno.EIO)

        before(slots, name, cut, nth)
        confirm(owner)
        assert is_cut.wait(60), name
        delattr(slots, name)
        device.power_cycle()
        return settled(device)["last"]

    for step in (
        ("program", blocks // 2),  # Downloading, between an erase and its write.
        ("read", 2),  # Verifying.
        ("program", blocks),  # The first block, which makes the image whole.
        ("set_boot",),
        ("running", 3),  # The new image's first moments.
        ("mark_valid",),
    ):
        last = update_until(*step)
        assert runs(device) == (OLD, 0), step
        assert last is None or "lost power" in last["reason"]
        open_updates(owner)

    # Marked valid, but not yet recorded as installed.
    last = update_until("mark_valid", last_act=lambda: type(slots).mark_valid(slots, b""))
    assert last["outcome"] == "installed" and runs(device) == (NEW, 1)
