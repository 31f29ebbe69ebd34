"""The screen turned: by the setting, and by the motion sensor."""

import pytest

from tests.harness.device import wait_for
from tests.harness.media import tone, wav
from tests.harness.model_server import say
from tests.harness.screen import Screen
from tests.harness.time_travel import jump_to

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


def test_a_turn_keeps_the_place_in_a_long_reply(chat, model):
    model.script(say("\n\n".join(f"Part {number}" for number in range(60)), piece_chars=999))
    chat.device.ask("Tell me all")
    chat.find("Part 59")
    chat.turn("landscape")
    chat.find("Part 59")
    chat.scroll_to("Part 40", upwards=True)
    first = next(text for text in chat.texts() if text.startswith("Part"))
    for orientation in ("portrait", "landscape"):
        chat.turn(orientation)
        chat.find("latest")
        assert first in chat.texts() and not chat.shows("Part 59")


def test_a_turn_keeps_the_place_far_back_in_a_conversation(chat, model):
    model.always(say("Yes"))
    chat.home()
    for number in range(30):
        chat.device.ask(f"Q {number}" if number else "Title")
    chat.tap("Reply ready")
    for oldest in (18, 12, 6, 1):
        chat.scroll_to("Earlier messages", upwards=True)
        chat.tap("Earlier messages")
        wait_for(lambda oldest=oldest: f"Q {oldest}" in chat.texts(all=True))
    chat.scroll_to("Q 3", upwards=True)
    first = next(text for text in chat.texts() if text.startswith("Q "))
    chat.turn("landscape")
    chat.find(first)
    chat.tap("latest")
    chat.find("Q 29")


def test_the_player_and_a_recording_fit(boot_with_card):
    screen = Screen(boot_with_card({"media/recordings/Song.wav": wav(tone(1))}))
    screen.turn("landscape")
    screen.open("Recorder")
    for tapped, shown in (("Song", "play"), ("back", "Record"), ("Record", "Stop and save")):
        screen.tap(tapped)
        screen.find(shown)
        assert (shown, screen.findings()) == (shown, [])


def test_the_longest_date_takes_one_line(screen):
    jump_to(screen.device, "2027-09-29T12:00Z")
    screen.turn("landscape")
    screen.home()
    assert screen.find("Wednesday, 29 September")["h"] < 60


def test_a_banner_leaves_first_run_its_keypad_and_its_greeting(new_screen, model):
    screen = new_screen
    screen.turn("landscape")
    screen.tap("Get started")
    screen.tap("Continue")
    screen.device.configure_model(model.url)
    screen.tap("Set a PIN")
    screen.find("Set your time zone")
    assert screen.find("0")["h"] == screen.find("1")["h"]
    screen.tap("back")
    screen.tap("Not now")
    screen.find("How can I help?")
    assert screen.findings() == []
    screen.tap("close")
    screen.find("What can you do?")


@pytest.mark.parametrize("is_turned_first", [True, False])
def test_each_app_fits(screen, is_turned_first):
    for title in ("Chat", "Settings", "Clock", "Files", "Recorder", "Notes", "Automations", None):
        screen.turn("landscape" if is_turned_first else "portrait")
        screen.open(title) if title else screen.home()
        screen.turn("portrait" if is_turned_first else "landscape")
        screen.image()
        assert (title, screen.findings()) == (title, [])
