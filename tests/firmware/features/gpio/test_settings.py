"""Settings, Pins: names, lasting grants, and each pin's state after a restart."""

import json

from tabclaw.paths import TREE
from tests.harness.feed import rebooted
from tests.harness.model_server import call, say

STORED = "/flash/system/pins.json"


def open_pin(screen, title):
    screen.open("Settings")
    screen.scroll_to("Pins")
    screen.tap("Pins")
    screen.tap(title)


def flip(screen, title):
    screen.tap_at(640, screen.find(title)["y"] + 16)


def test_the_owner_names_allows_and_chooses_the_state_after_a_restart(screen, model):
    device, wires = screen.device, screen.device.hardware.gpio
    device.configure_model(model.url)
    open_pin(screen, "G53")
    screen.tap("Such as fan")
    screen.keys("G2", "Enter")
    screen.wait_for_text("is not a pin's number")
    screen.keys("", "Backspace", "Backspace")
    screen.keys("Fan", "Enter")
    screen.wait_until_gone("is not a pin's number")
    screen.tap("As it was")
    flip(screen, "Drive it")
    device.wait_for(lambda: device.request("grants")["always"] == ["gpio write 53"])
    model.script(call("gpio", action="write", pin="fan", value=1), say("On."))
    device.ask("Switch the fan on")
    device.power_cycle()
    assert wires.driven(53) is True

    open_pin(screen, "G53 · fan")
    screen.wait_for_text("Output · high")
    assert not screen.findings()
    flip(screen, "Drive it")
    device.wait_for(lambda: not device.request("grants")["always"])
    screen.tap("Low")
    screen.tap("Release")
    screen.wait_for_text("Release G53?")
    screen.tap("Release")
    screen.wait_for_text("Free")
    assert wires.driven(53) is None
    assert "driven at each restart" in device.call_tool("gpio", action="watch", pin=53)["err"]
    device.power_cycle()
    assert wires.driven(53) is False
    rebooted(device, lambda: device.request("safe_mode", enable=True))
    assert wires.driven(53) is None


def test_format_1_opens_and_what_is_unsound_in_a_file_is_left_off(device):
    wires, sample = device.hardware.gpio, (TREE / "tests/formats/pins-1.json").read_text()
    unsound = {
        "3": {"restart": "keep", "level": 7, "name": ["x"]},
        "4": {"restart": "keep", "duty": "full"},
        "17": "high",
        "31": {"restart": "high"},
    }
    text = json.dumps(json.loads(sample) | unsound)
    assert device.request("fs_write", path=STORED, text=text)["ok"]
    device.power_cycle()
    assert [wires.driven(pin) for pin in (53, 2, 3, 4, 17)] == [True, True, None, None, None]
    assert wires.wave(16) == (7.5, 50)
    door = device.tool("gpio", action="read", pin="door")
    assert (door["mode"], door["value"]) == ("watch", 1)


def test_a_device_with_no_pins_in_use_loads_none_of_their_code(inside):
    async def loaded(parts):
        import sys

        return sorted(name for name in sys.modules if "gpio." in name or name.endswith("es.gpio"))

    package = "firmware.features.gpio"
    kept = ("", ".actions", ".declared", ".limits", ".tools")
    assert inside(loaded) == [package + module for module in kept]
