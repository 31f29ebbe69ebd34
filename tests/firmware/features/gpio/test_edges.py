"""Watched inputs, and the events that they raise."""

import itertools
import threading

import pytest

from tests.harness.model_server import call, say

ON_OPENING = {"action": "add", "kind": "on_event", "trigger_event": "door_high", "prompt": "Fan on"}


@pytest.fixture
def door(device):
    """A closed contact from GPIO54 to ground."""
    device.hardware.gpio.apply(54, False)
    device.subscribe()
    return device.tool("gpio", action="watch", pin=54, name="door")


def edge(device):
    events = [device.next_event("trigger") for _ in range(4)]
    return [each["name"] for each in events], events[0]["detail"]


def test_a_bouncing_contact_raises_one_edge_and_a_glitch_none(device, door):
    wires = device.hardware.gpio
    assert door["value"] == 0
    assert door["events"][:3] == ["door_low", "door_high", "door_change"]
    device.tool("gpio", action="watch", pin=2, debounce_ms=10_000)
    with wires.lock:  # The firmware sees only what is left at the end.
        for level in (False, None):
            wires.apply(2, level)
        for level in (None, False, None, False, None):
            wires.apply(54, level)
    names = ["door_high", "door_change", "gpio54_high", "gpio54_change"]
    assert edge(device) == (names, "GPIO54 (door) is high")
    wires.apply(2, False)  # Not yet for as long as its debounce.
    wires.apply(54, False)
    assert edge(device)[0][0] == "door_low"
    for arguments in ({"action": "write", "value": 1}, {"action": "read", "pull": "down"}):
        assert "watched input" in device.call_tool("gpio", pin=54, **arguments)["err"]
    device.tool("gpio", action="release", pin="door")
    refused = device.call_tool("schedule", **ON_OPENING)["err"]
    assert refused.startswith("unknown_event") and "gpio2_high" in refused


def test_a_job_waits_for_the_door_through_a_power_cut(device, door, model):
    wires = device.hardware.gpio
    device.configure_model(model.url)
    fan_on = {"action": "write", "pin": 53, "value": 1}
    device.tool("schedule", **ON_OPENING, allow=[{"tool": "gpio", "args": fan_on}])
    model.script(call("gpio", **fan_on | {"pin": 2}), call("gpio", **fan_on), say("It is on."))
    device.power_off()
    wires.apply(54, None)
    device.power_on()
    device.wait_for(lambda: wires.driven(53))
    assert wires.driven(2) is None
    assert "is high, changed while the device was off" in str(model.requests[0]["messages"])

    device.power_cycle()  # Nothing has changed this time.
    device.subscribe()
    wires.apply(54, False)
    assert edge(device)[1] == "GPIO54 (door) is low"
    assert device.tool("gpio", action="read", pin=53)["mode"] == "free"


def test_an_input_that_oscillates_is_called_unsteady_and_recovers(device, door):
    wires = device.hardware.gpio
    device.tool("gpio", action="watch", pin=54, debounce_ms=20)
    is_done, edges = threading.Event(), itertools.count()

    def oscillate():
        while not is_done.wait(0.0005):
            wires.apply(54, bool(next(edges) % 2))

    generator = threading.Thread(target=oscillate)
    generator.start()
    try:
        device.wait_for(lambda: device.tool("gpio", action="list")["pins"][1].get("unsteady"))
    finally:
        is_done.set()
        generator.join()
    assert wires.interrupt_count < next(edges) / 2
    wires.apply(54, True)
    device.wait_for(lambda: "unsteady" not in device.tool("gpio", action="list")["pins"][1])
    while edge(device)[0][0] != "door_high":
        pass  # A busy computer may have held the wave still for a moment.


def test_quick_edges_are_paced_and_a_lost_interrupt_is_made_good(micropython):
    def follow():
        import asyncio
        import time

        from firmware.features.gpio import watcher

        class DeafPin:
            """Each of its interrupts is lost."""

            level = 0

            def value(self):
                return self.level

            def irq(self, handler, trigger=0):
                pass

        async def main():
            pin, heard, levels = DeafPin(), asyncio.Event(), []
            watched = watcher.Watcher(pin, 0, lambda: None)
            watched.listeners += [levels.append, lambda level: heard.set()]
            began = time.ticks_ms()
            for _ in range(watcher.BURST + 4):
                pin.level ^= 1
                watched.look()
                await heard.wait()
                heard.clear()
            watched.close()
            return levels, time.ticks_diff(time.ticks_ms(), began) // watcher.THEN_EVERY_MS

        return asyncio.run(main())

    levels, periods = micropython(follow)
    assert levels == [1, 0] * 12
    assert periods >= 2
