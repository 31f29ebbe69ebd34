"""The watchdog, and safe mode after failed boots."""

import os
import signal

import pytest

from tabclaw.sim import image
from tests.harness.feed import FEATURE_MODULE, rebooted, without_module
from tests.harness.screen import Screen

CRASH = "The interpreter stopped with status -6"


def crash(device):
    device.expect_error(CRASH)
    rebooted(device, lambda: os.kill(device.simulator.interpreter_pid, signal.SIGABRT))


def hang(device):
    def freeze():
        os.kill(device.simulator.interpreter_pid, signal.SIGSTOP)
        device.simulator.watchdog.advance(30_000)

    rebooted(device, freeze)


def test_three_failed_boots_give_safe_mode_which_says_why_and_can_be_left(screen):
    device = screen.device
    device.tool("notes", action="append", name="kept", text="milk")
    crash(device)
    crash(device)
    assert device.request("safe_mode").items() >= {"active": False, "reason": "It crashed."}.items()
    screen.wait_for_text("The device had to restart. It crashed.")
    hang(device)
    screen.wait_for_text("The last 3 starts failed")
    assert screen.shows("the watchdog restarted it")
    assert device.request("hello")["tools"] == []
    assert device.request("fs_list", path="/flash/notes")["entries"]
    for page, text in (("Wi-Fi", "Connected to Simulator"), ("Updates", "No update feed")):
        screen.tap(page)
        screen.wait_for_text(text)
        screen.tap("back")

    rebooted(device, lambda: screen.tap("Restart normally"))
    assert device.request("safe_mode")["failed_boots"] == 0
    assert "milk" in device.tool("notes", action="read", name="kept")["text"]


def test_power_cuts_are_not_failed_boots(device):
    crash(device)
    crash(device)
    for _ in range(3):
        device.power_cycle()
        assert device.request("safe_mode")["failed_boots"] == 0


def test_a_host_can_ask_for_safe_mode_and_end_it(device):
    rebooted(device, lambda: device.request("safe_mode", enable=True))
    Screen(device).wait_for_text("A computer asked for it")
    assert not device.request("safe_mode", enable=True)["restarting"]
    rebooted(device, lambda: device.request("safe_mode", enable=False))
    assert not device.request("safe_mode")["active"]


def test_the_loop_feeds_the_watchdog_and_the_repl_stops_it(device):
    watchdog = device.simulator.watchdog
    assert watchdog.timeout_ms == 30_000
    feeds = watchdog.feeds
    device.wait_for(lambda: watchdog.feeds > feeds)
    device.link.write(b"\x03")
    device.wait_for(lambda: watchdog.timeout_ms is None)
    watchdog.advance(24 * 3600 * 1000)
    assert not any("watchdog" in line for line in device.log)

    rebooted(device, lambda: device.link.write(b"\x04"))
    assert watchdog.timeout_ms == 30_000
    assert device.request("safe_mode")["failed_boots"] == 0


@pytest.mark.parametrize("module", [FEATURE_MODULE, "firmware.core.network"])
def test_a_fault_in_every_boot_ends_in_safe_mode_or_else_at_the_repl(boot, built, module):
    device = boot(on=False)
    device.expect_error("ImportError")
    program = without_module(built.interpreter.read_bytes(), module)
    device.simulator.slots.path(0).write_bytes(image.pack(program))
    device.simulator.power_on()
    if module == FEATURE_MODULE:
        device.simulator.wait_until_ready()
        Screen(device).wait_for_text(f"ImportError: no module named '{module}'")
    else:  # Safe mode needs that one too.
        device.wait_for(lambda: any("Safe mode failed too" in line for line in device.log))
        assert (device.simulator.boots, device.simulator.watchdog.timeout_ms) == (6, None)
