"""What stops while the screen sleeps, what goes on, and what lights it."""

import pytest

from tabclaw.sim.frame import ROW_BYTES
from tests.channels.services.telegram_server import Telegram
from tests.harness.app_making import push
from tests.harness.lan import turn_on
from tests.harness.locking import PIN, plant_pin, type_pin
from tests.harness.model_server import call, say
from tests.harness.screen import Screen


def is_lit(device):
    return device.simulator.frame.backlight > 0


def fall_asleep(device, **settings):
    device.request("settings", set={"sleep_on_usb_s": 1} | settings)
    device.wait_for(lambda: not is_lit(device))
    device.request("settings", set={"sleep_on_usb_s": 0})


def tap(device, x=360, y=640):
    device.hardware.touch.press(x, y)
    device.hardware.touch.release()


@pytest.mark.parametrize("panel", ["st7123", "ili9881c"])
def test_the_chips_stop_in_sleep_and_a_touch_brings_them_back(boot, panel):
    device = boot(on=False)
    hardware, frame = device.hardware, device.simulator.frame
    hardware.panel.model = panel
    device.power_on()
    device.wait_for(lambda: hardware.imu.is_measuring)
    hardware.audio.output.write(0x04, b"\x3c")  # As a restart in mid-sound leaves them.
    hardware.audio.input.write(0x00, b"\x41")
    assert hardware.switches.is_on("camera") and not hardware.wifi.saves_power

    fall_asleep(device)
    device.wait_for(lambda: hardware.wifi.saves_power and not hardware.imu.is_measuring)
    assert hardware.panel.is_on == (panel == "st7123")  # That one senses touch through it.
    assert not hardware.switches.is_on("camera") and not hardware.switches.is_on("speaker")
    assert "power to the DACs and outputs" in hardware.audio.output.lacks
    assert "an end to reset" in hardware.audio.input.lacks
    drawn = frame.counter
    device.request("status", text="Unseen")
    assert device.tool("hw_diag", action="imu")["accel_g"] == [0, 0, 1]  # It starts for a reading.
    assert frame.counter == drawn and not is_lit(device)

    frames_at_light = []
    light = hardware.panel.on_light
    hardware.panel.on_light = lambda level: (frames_at_light.append(frame.counter), light(level))
    tap(device)
    device.wait_for(lambda: is_lit(device) and not hardware.wifi.saves_power)
    assert hardware.panel.is_on and frames_at_light[0] > drawn


def test_the_motion_sensor_stays_on_for_whoever_waits_for_a_gesture(device):
    imu = device.hardware.imu
    fall_asleep(device, lift_to_wake=True)
    imu.perform("lift")
    device.wait_for(lambda: is_lit(device))

    note = {"tool": "notes", "args": {"action": "list"}}
    job = device.tool("schedule", action="add", trigger_event="shake", do="tool", **note)
    fall_asleep(device, lift_to_wake=False)
    device.subscribe()
    imu.perform("shake")
    device.next_event("job_finished")
    assert not is_lit(device)
    device.tool("schedule", action="remove", id=job["id"])
    device.wait_for(lambda: not imu.is_measuring)

    push(device, "feeler", "import claw\nclaw.ui.label('Shake me')\nclaw.imu.on_gesture(print)")
    assert device.request("app_run", name="feeler")["ok"]
    fall_asleep(device)
    imu.perform("shake")
    device.wait_for(lambda: "shake" in device.request("app_logs")["output"])
    device.request("app_stop")
    device.wait_for(lambda: not imu.is_measuring)


def test_a_chat_service_is_answered_in_the_dark_until_it_needs_an_approval(device, model):
    device.configure_model(model.url)
    with Telegram() as telegram:
        turn_on(device, "telegram", **telegram.values)
        telegram.write("ana", device.request("pairing", op="code", role="owner")["code"])
        telegram.wait_for_text("ana", "You are paired")
        fall_asleep(device)
        model.script(say("In the dark"), call("camera_capture"))
        telegram.write("ana", "Hello")
        telegram.wait_for_text("ana", "In the dark")
        Screen(device).wait_for_text("Reply ready")  # For when the owner next looks.
        assert not is_lit(device)
        telegram.write("ana", "Take a photo")
        device.wait_for(lambda: is_lit(device))
        Screen(device).wait_for_text("Your approval is needed")


def test_a_locked_screen_is_drawn_before_it_is_lit(boot, micropython):
    device = boot(on=False)
    plant_pin(device, micropython)
    device.power_on()
    screen, frame = Screen(device), device.simulator.frame
    device.request("unlock", pin=PIN)
    type_pin(screen)
    screen.wait_until_gone("Enter the PIN")
    screen.wait_until_gone("Unlocked")
    fall_asleep(device)
    first_seen, light = [], device.hardware.panel.on_light
    device.hardware.panel.on_light = lambda level: (first_seen.append(frame.pixels()), light(level))
    tap(device)
    device.wait_for(lambda: is_lit(device))
    screen.wait_for_text("Enter the PIN")
    screen.image()  # Draws whatever is not drawn yet.
    keypad = slice(500 * ROW_BYTES, 1100 * ROW_BYTES)
    assert first_seen[0][keypad] == frame.pixels()[keypad]
