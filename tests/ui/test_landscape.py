"""The screen turned: by the setting, and by the motion sensor."""

import pytest

from tests.harness.device import wait_for
from tests.harness.model_server import say

PORTRAIT, LANDSCAPE = (720, 1280), (1280, 720)
COUNTER = """
from claw import ui
ui.button("Corner", x=400, y=1000, w=260, on_tap=lambda: ui.label("Pressed"))
"""


def finger_tap(screen, target):
    """Through the touch chip, which knows only the unturned panel."""
    found, touch = screen.find(target), screen.device.hardware.touch
    x, y = found["x"] + found["w"] // 2, found["y"] + found["h"] // 2
    touch.press(*screen.device.simulator.frame.on_panel(x, y))
    touch.release()


def wait_for_turns(screen, turns):
    wait_for(lambda: screen.device.simulator.frame.quarter_turns == turns)


def test_the_owner_chooses_landscape_and_it_outlasts_a_restart(screen):
    screen.open("Settings")
    screen.scroll_to("Display")
    screen.tap("Display")
    screen.tap("Orientation")
    screen.tap("Landscape")
    wait_for_turns(screen, 3)
    assert screen.image().size == LANDSCAPE
    screen.device.power_cycle()
    wait_for_turns(screen, 3)


def test_it_follows_the_sensor_and_a_finger_lands_on_what_it_sees(screen):
    imu = screen.device.hardware.imu
    imu.turn_clockwise()
    screen.home()
    assert screen.size == PORTRAIT
    screen.device.tool("settings", action="set", key="orientation", value="auto")
    for turns in (1, 2, 3, 0):
        wait_for_turns(screen, turns)
        screen.home()
        finger_tap(screen, "Settings")
        screen.wait_for_app("settings")
        imu.turn_clockwise()


def test_lying_flat_or_at_a_slant_says_nothing_of_which_edge_is_up(micropython):
    def script():
        from drivers.imu.motion import Motion
        from system.events import Events

        imu, found = Motion(Events()), []
        imu.renew = lambda: True
        for imu.sample[0], imu.sample[1] in ((0, 0), (-200, 50), (-720, 690), (-950, 300)):
            found.append(imu._held(300))
        return found

    assert micropython(script) == [None, None, None, 1]


def test_an_app_written_for_portrait_gets_it(screen):
    screen.turn("landscape")
    screen.device.request("fs_write", path="/flash/apps/corner.py", text=COUNTER)
    assert screen.device.request("app_run", name="corner")["ok"]
    wait_for_turns(screen, 0)
    finger_tap(screen, "Corner")
    screen.wait_for_text("Pressed")
    screen.home()
    wait_for_turns(screen, 3)


def test_a_message_is_typed_across_a_turn_and_sent(chat, model):
    model.script(say("Hello to you."))
    chat.tap("Message")
    chat.type("he")
    chat.turn("landscape")
    chat.type("llo")
    assert chat.find("hello")["h"] > 30
    chat.tap("Send")
    chat.wait_for_text("Hello to you.")


@pytest.mark.parametrize("is_turned_first", [True, False])
def test_each_app_fits(screen, is_turned_first):
    for title in ("Chat", "Settings", "Clock", "Files", "Recorder", "Notes", "Automations", None):
        screen.turn("landscape" if is_turned_first else "portrait")
        screen.open(title) if title else screen.home()
        screen.turn("portrait" if is_turned_first else "landscape")
        screen.image()
        assert (title, screen.findings()) == (title, [])
