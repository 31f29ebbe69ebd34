"""A relay follows a temperature, and a contact raises an alert."""

from tests.harness.model_server import call

REQUEST = (
    "Switch the fan relay on the Grove port above 28 °C, and tell me when the door contact opens."
)
FAN, DOOR, SENSOR = 53, 54, 16


def test_the_fan_and_the_door(owner, device, model, screen):
    wires = device.hardware.gpio

    def fan_at(celsius):
        wires.apply_millivolts(SENSOR, round(500 + 10 * celsius))
        runs = owner.jobs.do("get", fan).get("runs", 0)
        device.wait_for(lambda: device.call_tool("schedule", action="run", id=fan["id"])["ok"])
        assert owner.jobs.settled(fan, runs + 1)["last_result"] == "ok"
        return wires.driven(FAN)

    def alerts():
        return owner.reads().count("The door has opened.")

    wires.apply(DOOR, False)
    switching, source, watching, alerting = owner.examples("pins_and_relays")
    switching["interval_sec"] = 9000  # The test says when it runs.
    steps = call("schedule", **switching, source=source), call("gpio", **watching)
    asked = owner.requests(REQUEST, "pins_and_relays", *steps, call("schedule", **alerting))
    assert len(asked) == 2 and "gpio (write 53)" in asked[0]
    fan, model_calls = owner.jobs.all()[0], len(model.requests)

    assert [fan_at(celsius) for celsius in (25, 29, 27.5)] == [False, True, True]
    wires.apply(DOOR, None)
    screen.wait_for_text("The door has opened.")
    device.wait_for(lambda: alerts() == 1)
    wires.apply(DOOR, False)
    device.wait_for(lambda: device.tool("gpio", action="read", pin="door")["value"] == 0)

    device.power_cycle()
    assert not wires.driven(FAN)
    assert [fan_at(celsius) for celsius in (27.5, 26)] == [True, False]
    wires.apply(DOOR, None)
    device.wait_for(lambda: alerts() == 2)
    assert len(model.requests) == model_calls
