"""The tool gpio, on the simulator's pins."""

import serial

from tabclaw.sim.hardware.i2c import Chip
from tests.harness.device import TIMEOUT_S
from tests.harness.model_server import call, say


def gpio(device, action, pin=None, **more):
    return device.tool("gpio", action=action, pin=pin, **more)


def refusal(device, action, pin=None, **more):
    return device.call_tool("gpio", action=action, pin=pin, **more)["err"]


def test_outputs_inputs_pwm_and_adc(device):
    wires = device.hardware.gpio
    written = gpio(device, "write", 53, value=1, name="Attic fan")
    assert written == {"pin": 53, "name": "attic_fan", "mode": "output", "value": 1}
    for spelling in (53, "53", "G53", "GPIO 53", "attic_fan", "Attic Fan"):
        assert gpio(device, "read", spelling, pull="down")["value"] == 1
    assert wires.driven(53) is True
    for value, level in ((0, False), ("high", True), (False, False), ("1", True)):
        gpio(device, "write", 53, value=value)
        assert wires.driven(53) is level

    assert [gpio(device, "read", 2, pull=pull)["value"] for pull in ("up", None, "down")] == [
        1,
        1,
        0,
    ]
    wires.apply(2, True)
    assert gpio(device, "read", 2)["value"] == 1

    gpio(device, "pwm", 53, value=7.5, frequency=50)
    assert wires.wave(53) == (7.5, 50)
    assert gpio(device, "read", 53)["duty"] == 7.5
    gpio(device, "write", 53, value=1)
    assert (wires.wave(53), wires.driven(53)) == (None, True)

    wires.apply_millivolts(54, 780)
    assert gpio(device, "adc", 54)["value"] == 780
    assert gpio(device, "read", 54)["value"] == 0
    assert "is an output" in refusal(device, "adc", 53)
    assert "53 (attic_fan), 54, 16, 17, 51, 52" in refusal(device, "adc", 2)

    listed = {each["pin"]: each for each in gpio(device, "list")["pins"]}
    assert sorted(listed) == [2, 3, 4, 16, 17, 47, 48, 51, 52, 53, 54]
    assert listed[53] == written | {"adc": True, "after_restart": "off"}
    assert gpio(device, "release", "attic_fan")["mode"] == "free"
    assert wires.driven(53) is None


def test_bad_arguments_say_what_to_do_and_change_nothing(device):
    holders = {31: "internal I2C", 20: "RS485", 5: "SPI", 6: "UART", 12: "Wi-Fi", 43: "SD card"}
    for pin, holder in holders.items():
        said = refusal(device, "write", pin, value=1)
        assert said.startswith("bad_pin") and holder in said and "53, 54" in said
    for pin in (-1, 0, 55, 10**20, "fan", "", "G", "g-1", "温度" * 500):
        assert refusal(device, "read", pin).startswith("bad_pin")
    assert "needs pin" in refusal(device, "read")
    assert "needs value" in refusal(device, "write", 53)
    for value in (2, 0.5, "on", "nan", ""):
        assert "1 for high" in refusal(device, "write", 53, value=value)
    for value in (101, -1, "inf", "nan", True, "high"):
        assert "0 to 100" in refusal(device, "pwm", 53, value=value)
    for name in ("G16", "7", "a/b", "x" * 25, "{{secret:a}}"):
        assert "A name has" in refusal(device, "write", 53, value=1, name=name)
    assert gpio(device, "name", 53, name="风扇")["name"] == "风扇"
    assert "GPIO53 is called" in refusal(device, "name", 54, name="风扇")
    assert "action name" in refusal(device, "write", 53, value=1, name="pump")
    assert 53 not in device.hardware.gpio.modes
    assert "name" not in gpio(device, "name", "风扇", name="")


def test_pwm_stays_within_the_chips_channels_and_timers(device):
    for pin, hertz in ((2, 2), (3, 50), (4, 100_000), (16, 50), (17, 50), (47, 50)):
        gpio(device, "pwm", pin, value=50, frequency=hertz)
    assert "3 frequencies" in refusal(device, "pwm", 3, value=50, frequency=60)
    assert device.hardware.gpio.wave(3) == (50, 50)
    gpio(device, "pwm", 2, value=100, frequency=60)
    gpio(device, "pwm", 48, value=0, frequency=60)
    assert "7 pins" in refusal(device, "pwm", 51, value=50, frequency=50)
    gpio(device, "release", 48)
    gpio(device, "pwm", 51, value=50, frequency=50)


def test_port_a_is_the_buses_or_the_tools_and_each_names_the_other(device):
    assert device.tool("i2c", action="scan")["count"] == 0
    gpio(device, "write", 53, value=0, name="fan")  # Nothing answered, so nothing is held.
    assert not device.hardware.gpio.pulls[54]
    assert "GPIO53 (fan)" in device.call_tool("i2c", action="scan")["err"]
    assert device.hardware.gpio.driven(53) is False

    gpio(device, "release", 53)
    device.hardware.port_a.attach(0x44, Chip())
    assert device.tool("i2c", action="scan")["count"] == 1
    for action in ("read", "write", "pwm", "adc", "watch"):
        assert "held by Port A's I2C bus" in refusal(device, action, 54, value=1)
    assert gpio(device, "list")["pins"][0]["holder"] == "Port A's I2C bus"
    gpio(device, "release", 54)
    gpio(device, "read", 54)
    assert device.tool("i2c", action="scan")["count"] == 1


def test_an_idle_bus_lets_go_of_port_a(micropython):
    def holders():
        import time

        from boards.tab5.devices import gpio

        pins = gpio.FreePins()
        pins.note_answer()
        held = pins.holder(53)
        pins._answered_at = time.ticks_add(time.ticks_ms(), -gpio.BUS_HOLDS_MS)
        return held, pins.holder(53)

    assert list(micropython(holders)) == ["Port A's I2C bus", ""]


def test_every_kind_of_restart_leaves_an_output_off(device):
    wires = device.hardware.gpio
    gpio(device, "write", 53, value=1, name="fan")
    device.power_off()
    assert wires.driven(53) is None
    device.power_on()
    assert wires.driven(53) is None
    gpio(device, "write", "fan", value=1)
    with device.port_released() as port, serial.Serial(port, timeout=TIMEOUT_S) as repl:
        repl.write(b"\x03")
        repl.read_until(b">>> ")
        assert wires.driven(53) is True
        repl.write(b"\x04")  # The processor keeps its pins through a soft reset.
    device.wait_for(lambda: wires.driven(53) is None)


def ask(device, model, calls, answers):
    """Runs the calls as one turn. Gives the approvals that were asked for, and the final state."""
    model.script(*[call("gpio", **each) for each in calls], say("Done"))
    request_id, asked = device.submit("See to the pins"), []

    def next_approval():
        waiting = device.request("chat_state").get("approval")
        return waiting and waiting["id"] not in [each["id"] for each in asked] and waiting

    for answer in answers:
        asked.append(device.wait_for(next_approval))
        scope = answer() if callable(answer) else answer
        how = {"allow": False} if scope == "deny" else {"allow": True, "scope": scope}
        assert device.request("approval", id=asked[-1]["id"], **how)["type"] == "ack"
    return [each["summary"] for each in asked], device.finish(request_id)


def test_a_grant_is_for_one_pins_number_and_one_kind_of_use(device, model):
    wires = device.hardware.gpio
    device.configure_model(model.url)
    calls = [
        {"action": "write", "pin": 53, "value": 1, "name": "fan"},
        {"action": "write", "pin": "fan", "value": 0},
        {"action": "pwm", "pin": "G53", "value": 40},
        {"action": "list"},
        {"action": "write", "pin": 54, "value": 1},
        {"action": "name", "pin": 53, "name": "pump"},
    ]
    asked, state = ask(device, model, calls, ["always", "deny", "deny"])
    assert asked == [
        "Drive GPIO53 high, and call it “fan”",
        "Drive GPIO54 high",
        "Call GPIO53 (fan) “pump”",
    ]
    assert [each["text"] for each in state["receipts"]] == [
        "Drove GPIO53 high, and called it “fan”",
        "Drove GPIO53 (fan) low",
        "Set GPIO53 (fan) to 40% PWM at 1000 Hz",
    ]
    assert device.request("grants")["always"] == ["gpio write 53"]
    assert (wires.wave(53), wires.driven(54)) == ((40, 1000), None)

    def move_the_name_again():
        gpio(device, "name", 16, name="")
        gpio(device, "name", 17, name="fan")
        return "once"

    gpio(device, "name", 53, name="")
    gpio(device, "name", 16, name="fan")
    calls = [{"action": "write", "pin": "fan", "value": 1}]
    assert ask(device, model, calls, [move_the_name_again])[0] == ["Drive GPIO16 (fan) high"]
    assert (wires.driven(16), wires.driven(17)) == (True, None)


def test_hw_diag_is_no_way_round_the_group_being_off(inside):
    async def attempt(parts):
        from agent.caller import AT_DEVICE
        from system.errors import Failure

        parts.settings.update({"autonomy": "full", "tool_groups_off": "gpio"})
        try:
            await parts.registry.call(AT_DEVICE, "hw_diag_gpio", {"pin": 53, "set": "high"})
        except Failure as failure:
            return failure.code

    assert inside(attempt) == "switched_off"
