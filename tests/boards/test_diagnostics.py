"""hw_diag and `tabclaw doctor`, on a sound device and on one with dead parts."""

import json

from tests.harness import backups
from tests.harness.command import run
from tests.harness.model_server import call, say

ACTIONS = ("rtc", "power", "switches", "i2c_scan", "imu", "storage", "audio_volume")


def doctor(device, *arguments):
    with device.port_released() as port:
        return run("tabclaw", "doctor", "--port", port, *arguments)


def test_each_action_answers_under_both_of_its_names(device):
    device.hardware.switches.set_input("headphones", True)
    found = {action: device.tool("hw_diag", action=action) for action in ACTIONS}
    for action in ACTIONS:
        assert device.tool("hw_diag_" + action).keys() == found[action].keys()
    assert found["power"] == {
        "state": "charging",
        "percent": 80,
        "millivolts": 7880,
        "milliamps": -650,
    }
    assert found["rtc"]["valid"] and abs(found["rtc"]["ahead_of_system_s"]) < 60
    assert found["switches"]["headphones"] and not found["switches"]["speaker"]
    chips = {chip["address"]: chip["chip"] for chip in found["i2c_scan"]["devices"]}
    assert {"0x32", "0x41", "0x43", "0x44", "0x55", "0x68"} <= chips.keys()
    assert all(chips.values())
    assert len(found["imu"]["accel_g"]) == 3
    assert found["storage"]["card"]["state"] == "ready" and found["storage"]["flash_free_bytes"]
    assert 0 <= found["audio_volume"]["volume"] <= 100


def test_only_the_free_pins_are_read_and_driven(device):
    gpio = device.hardware.gpio
    gpio.outside[47] = True
    assert device.tool("hw_diag_gpio", pin=47) == {"pin": 47, "mode": "input", "level": 1}
    device.tool("hw_diag", action="gpio", pin=2, set="high")
    assert device.tool("hw_diag", action="gpio", pin=2) == {"pin": 2, "mode": "output", "level": 1}
    assert gpio.driven(2) is True
    device.tool("hw_diag", action="gpio", pin=2, set="release")
    assert gpio.driven(2) is None
    for pin in (-1, 15, 22, 31, 35, 45, 10**20):
        assert device.call_tool("hw_diag_gpio", pin=pin, set="low")["err"].startswith("bad_pin")
    assert "gpio needs pin" in device.call_tool("hw_diag", action="gpio")["err"]
    assert "only gpio" in device.call_tool("hw_diag", action="power", set="low")["err"]


def test_a_scan_and_a_pin_wait_for_a_person_and_the_battery_does_not(device, model):
    device.configure_model(model.url)
    model.script(
        call("hw_diag", action="power"),
        call("hw_diag", action="i2c_scan"),
        call("hw_diag", action="gpio", pin=3),
        call("hw_diag_gpio", pin=3, set="high"),
        say("Over"),
    )
    request_id = device.submit("Look at the hardware")
    asked = ["Scan the internal I2C bus", "Read GPIO3", "Drive GPIO3 high"]
    for summary in asked:
        approval = device.wait_for(
            lambda wanted=summary: (
                (waiting := device.request("chat_state").get("approval"))
                and waiting["summary"] == wanted
                and waiting
            )
        )
        device.request("approval", id=approval["id"], allow=False)
    device.finish(request_id)
    assert 3 not in device.hardware.gpio.modes
    assert [entry["summary"] for entry in device.request("audit")["entries"]] == asked[::-1]
    offered = [tool["function"]["name"] for tool in model.requests[-1]["tools"]]
    assert [name for name in offered if name.startswith("hw_diag")] == ["hw_diag"]


def test_the_doctor_passes_a_sound_device_and_names_nothing_private(device):
    result = doctor(device)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "ST7123, detected" in result.stdout and "80%, charging" in result.stdout
    for private in ("Simulator", "127.0.0.1", device.simulator.state.mac):
        assert private not in result.stdout


def test_with_every_chip_dead_the_device_boots_and_says_which(boot):
    device = boot(on=False, fresh=True)
    for part in (*device.hardware.i2c.chips.values(), device.hardware.panel):
        part.is_fitted = False
    device.power_on()
    for action, part in (("rtc", "clock chip"), ("power", "battery"), ("switches", "I/O expander")):
        error = device.call_tool("hw_diag", action=action)["err"]
        assert error.startswith("unavailable: No answer from the " + part)
    assert device.request("hw_rtc_diag")["err"] == "unavailable"
    result = doctor(device, "--json")
    verdicts = {each["check"]: each["verdict"] for each in json.loads(result.stdout)["checks"]}
    dead = ("I2C bus", "Expanders", "Panel", "Touch", "Battery", "Clock chip", "Wi-Fi")
    assert {verdicts[name] for name in dead} == {"failed"}
    assert verdicts["Flash"] == "ok"
    assert result.returncode == 1 and "Panel, Touch" in result.stderr

    device.hardware.battery.is_fitted = True
    assert device.tool("hw_diag", action="power")["percent"] == 80


def test_a_touch_chip_that_drops_out_comes_back(device):
    def verdict():
        return device.request("doctor", check="Touch")["verdict"]

    device.hardware.st712x.is_fitted = False
    device.wait_for(lambda: verdict() == "failed")
    device.hardware.st712x.is_fitted = True
    device.wait_for(lambda: verdict() == "ok")


def test_the_owner_lights_a_black_screen_over_usb(boot):
    device = boot(on=False)
    device.hardware.panel.model, device.hardware.st712x.firmware = "st7121", 3
    device.power_on()
    assert device.simulator.frame.backlight == 0
    assert device.request("hw_panel", choose="st7703")["err"] == "bad_request"
    assert "Restart" in doctor(device, "--panel", "ST7121").stdout
    device.power_cycle()
    assert device.simulator.frame.backlight == 80
    assert "[info] Panel: ST7121 (chosen)" in device.log


def test_the_bench_takes_every_figure_and_changes_no_file(device, tmp_path):
    device.request("chat_test_mode", enable=True)
    for text in ("First", "Second"):
        device.request("chat_session", op="new")
        device.ask(text)
    device.tool("memory", action="search", query="first")  # The index has then caught up.
    assert device.request("bench", op="stop")["err"] == "bad_request"
    backups.run(device, "backup", tmp_path / "before.zip")
    report = json.loads(backups.run(device, "doctor", "--bench", "--json"))
    backups.run(device, "backup", tmp_path / "after.zip")
    assert backups.contents(tmp_path / "after.zip") == backups.contents(tmp_path / "before.zip")
    assert len(report["figures"]) == 22
    assert not [figure for figure in report["figures"] if figure["value"] is None]
