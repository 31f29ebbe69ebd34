"""How often the firmware wakes while nobody uses it.

A wake-up is a voluntary context switch of any of the interpreter's threads, by Linux's count. So a
transfer with a chip counts too, as a driver's task waits for one on the device.
"""

import re
import time
from pathlib import Path

from tests.channels.services.telegram_server import Telegram
from tests.harness.lan import turn_on
from tests.harness.screen import Screen

WINDOW_S = 10  # Every period at rest divides it, but for the clock's minute.
MINUTE_S = 60  # With the screen on, that one is drawn.
SETTLE_S = 3  # After a start, the keyboard is built and the flash is erased ahead.


def wake_ups(device, window_s=WINDOW_S):
    def count():
        threads = Path(f"/proc/{device.simulator.interpreter_pid}/task").glob("*/status")
        return sum(int(re.search(r"\nvoluntary\S+\s+(\d+)", t.read_text())[1]) for t in threads)

    time.sleep(SETTLE_S)
    before = count()
    time.sleep(window_s)
    return (count() - before) / window_s


def fall_asleep(device):
    device.request("settings", set={"sleep_on_usb_s": 1})
    device.wait_for(lambda: not device.hardware.imu.is_measuring)


def test_wake_ups(device, model, figure):
    device.configure_model(model.url)
    Screen(device).wait_for_app("chat")
    device.request("host_takeover", active=False)
    awake = wake_ups(device, MINUTE_S)
    figure("Wake-ups a second at rest, with the screen on", awake, at_most=35)
    fall_asleep(device)
    figure("Wake-ups a second asleep", wake_ups(device), at_most=2)
    with Telegram() as telegram:
        turn_on(device, "telegram", **telegram.values)
        turn_on(device, "web")
        figure("  with Telegram and the Web UI on", wake_ups(device), at_most=2)


def test_wake_ups_with_a_touch_chip_that_cannot_interrupt(boot, figure):
    device = boot(on=False)
    device.hardware.panel.model = "ili9881c"
    device.power_on()
    figure("Wake-ups a second with a GT911: screen on", wake_ups(device))
    fall_asleep(device)
    figure("  asleep", wake_ups(device))


def test_wake_ups_on_the_home_screen(device, figure):
    device.request("settings", set={"stay_on_charging": True})
    device.tool("schedule", action="add", cron_expr="0 7 29 2 *", do="remind", prompt="Leap")
    Screen(device).home()
    device.request("host_takeover", active=False)
    at_rest = wake_ups(device, MINUTE_S)
    figure("Wake-ups a second on the home screen, kept on", at_rest, at_most=35)
    device.tool("schedule", action="add", in_sec=600, do="remind", prompt="Pasta")
    device.request("host_takeover", active=False)
    figure("  with a timer counting down", wake_ups(device))
    device.request("settings", set={"stay_on_charging": False})
    fall_asleep(device)
    figure("  asleep, with that timer", wake_ups(device), at_most=2)
