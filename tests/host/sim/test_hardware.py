"""Virtual parts, from the side that the firmware sees."""

import pytest

from tabclaw.errors import UserError
from tabclaw.sim.hardware.inputs import MAX_WAITING_KEYS, Keyboard, Touch
from tabclaw.sim.hardware.network import Dns, Wifi


def joined_wifi():
    wifi = Wifi(joins_any_name=False)
    wifi.join_ms = 0
    wifi.activate(True)
    wifi.connect("Simulator", "")
    return wifi


def test_an_isolated_network_resolves_nothing_but_declared_loopback_names():
    dns = Dns(joined_wifi(), isolated=True)
    dns.names.add("model.test")
    dns.delay_ms = 70
    assert dns.look_up("Model.Test") == (70, "127.0.0.1")
    assert dns.look_up("127.0.0.1") == (0, "127.0.0.1")
    assert dns.look_up("other.test") == (70, None)
    assert dns.look_up("192.0.2.1") == (0, None)


def test_names_need_wifi():
    wifi = joined_wifi()
    dns = Dns(wifi, isolated=False)
    assert dns.look_up("other.test") == (0, "other.test")
    wifi.in_range = False
    assert dns.look_up("other.test") == (0, None)


def test_taps_survive_a_busy_firmware_and_a_long_drag_keeps_its_ends():
    touch = Touch()
    touch.press(-5, 9999)
    touch.release()
    for y in range(500):
        touch.press(10, y)
    touch.release()
    seen = [touch.read() for _ in range(7)]
    assert seen == [(0, 1279), None, (10, 0), (10, 1), (10, 499), None, None]


def test_keys_come_in_order_and_too_many_are_refused_whole():
    keyboard = Keyboard(interrupt=lambda: None)
    keyboard.type("é\r\n你")
    keyboard.press("Enter")
    with pytest.raises(UserError, match="at most 32,768"):
        keyboard.type("x" * MAX_WAITING_KEYS)
    assert [keyboard.read() for _ in range(5)] == ["é", "\n", "你", "Enter", None]
