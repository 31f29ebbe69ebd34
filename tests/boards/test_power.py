"""The battery, the screen's sleep, and turning off, as the owner meets them."""

import pytest
from playwright.sync_api import expect

from tabclaw.sim.page.server import served_page
from tests.harness.model_server import say


def set_setting(device, **values):
    reply = device.request("settings", set=values)
    assert reply["type"] != "error", reply


def wait_for_backlight(device, percent):
    device.wait_for(lambda: device.simulator.frame.backlight == percent)


@pytest.fixture
def power_page(screen):
    screen.open("Settings")
    screen.scroll_to("Power")
    screen.tap("Power")
    screen.find("Sleep now")
    return screen


def test_a_low_battery_is_shown_announced_and_forgotten_once_it_charges(screen):
    device, battery = screen.device, screen.device.hardware.battery
    screen.wait_for_text("80%")
    device.subscribe()
    with device.hardware.i2c.lock:
        battery.percent, battery.is_plugged_in = 12, False
    screen.wait_for_text("Battery low")
    assert screen.shows("12%")
    battery.is_plugged_in = True
    screen.wait_until_gone("Battery low")
    events = []
    while not events or events[-1] != ("charging", 12, False):
        event = device.next_event("battery")
        events.append((event["state"], event["percent"], event["low"]))
    assert events[-2] == ("discharging", 12, True)
    battery.has_pack = False
    screen.wait_until_gone("12%")


def test_the_touch_that_wakes_the_screen_presses_nothing(power_page):
    screen, device = power_page, power_page.device
    button, touch = screen.find("Power off"), device.hardware.touch
    screen.tap("Sleep now")
    wait_for_backlight(device, 0)
    touch.press(button["x"], button["y"])
    touch.release()
    timer = screen.find("Never")
    touch.press(timer["x"], timer["y"])
    touch.release()
    screen.wait_for_text("When the screen turns off")  # A dialog would have taken that touch.
    assert device.simulator.frame.backlight == 80


def test_an_idle_screen_sleeps_on_battery_and_a_turn_wakes_it(device, model):
    device.configure_model(model.url)
    set_setting(device, sleep_on_battery_s=1)
    device.hardware.battery.is_plugged_in = False
    wait_for_backlight(device, 0)
    set_setting(device, sleep_on_battery_s=0, brightness=55)
    assert device.simulator.frame.backlight == 0
    model.script(say("Awake"))
    assert device.ask("Hello")["last_reply"] == "Awake"
    wait_for_backlight(device, 55)


def test_a_reminder_wakes_the_screen(power_page):
    device = power_page.device
    power_page.tap("Sleep now")
    wait_for_backlight(device, 0)
    device.tool("schedule", action="add", kind="once", in_sec=1, prompt="Tea", do="remind")
    power_page.wait_for_text("Dismiss")
    assert device.simulator.frame.backlight == 80


def test_the_camera_is_never_on_behind_a_dark_screen(power_page):
    device = power_page.device
    power_page.tap("Sleep now")
    wait_for_backlight(device, 0)
    device.tool("camera_capture")
    assert device.simulator.frame.backlight == 80


def test_power_off_asks_first_then_cuts_the_power(power_page):
    screen, device = power_page, power_page.device
    screen.tap("Power off")
    button = screen.find("Turn off")
    device.hardware.touch.press(button["x"], button["y"])
    device.hardware.touch.release()
    device.wait_for(lambda: not device.simulator.is_on)
    device.power_on()
    assert device.simulator.boots == 2
    assert device.request("safe_mode")["failed_boots"] == 0


def test_power_that_stays_on_is_explained(power_page):
    power_page.device.hardware.switches.on_power_off = lambda: None
    power_page.tap("Power off")
    power_page.tap("Turn off")
    power_page.wait_for_text("The power stayed on")


def test_the_page_drains_the_battery_and_takes_the_wifi_away(screen, browser):
    device = screen.device
    with served_page(device.simulator) as url, browser.new_page() as page:
        page.goto(url)
        page.get_by_label("Battery").fill("33")
        page.get_by_label("USB power").uncheck()
        page.get_by_label("Wi-Fi in range").uncheck()
        device.wait_for(lambda: device.request("wifi_status")["state"] != "online")
        screen.wait_for_text("33%")
        assert device.tool("hw_diag", action="power")["state"] == "discharging"
        device.hardware.wifi.in_range = True
        expect(page.get_by_label("Wi-Fi in range")).to_be_checked()
        device.wait_for(lambda: device.request("wifi_status")["state"] == "online")
