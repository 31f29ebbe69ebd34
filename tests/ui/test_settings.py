"""The first run and Settings, by touch."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

from tests.harness.model_server import say


def setting(screen, key):
    return screen.device.tool("settings", action="get", key=key)["value"]


def fill(screen, placeholder, text, erase=0):
    screen.tap(placeholder)
    screen.keys("", "End", *["Backspace"] * erase)
    screen.keys(text, "Escape")
    screen.wait_until_gone("space")


def test_a_new_device_is_set_up_on_its_screen(new_screen, model):
    screen = new_screen
    screen.tap("Get started")
    screen.tap("Workshop")
    screen.keys("tabclaw12", "Enter")
    screen.wait_for_text("refused the password")
    screen.tap("show")
    assert "tabclaw12" not in json.dumps(screen.tree(all=True))
    screen.keys("3", "Enter")

    screen.wait_for_text("Which service")
    screen.scroll_to("Other (OpenAI-style)")
    screen.tap("Other (OpenAI-style)")
    fill(screen, "Optional", "sk-secret")
    fill(screen, "https://…", model.url)
    screen.tap("Save")
    screen.wait_for_text("Type the model's name.")
    fill(screen, "Model name", "tiny")
    assert "sk-secret" not in json.dumps(screen.tree(all=True))
    screen.tap("Save")

    screen.tap("Not now")
    screen.tap("Set your time zone")
    screen.keys("Zürich")
    screen.tap("Europe/Zurich")
    model.script(say("Plenty."))
    screen.tap("What can you do?")
    screen.wait_for_text("Plenty.")
    assert model.requests[0].headers["authorization"] == "Bearer sk-secret"


def test_setup_shows_the_hosts_progress_and_leaves_when_a_model_arrives(new_screen, model):
    screen = new_screen
    screen.device.request("status", text="Downloading: 10%")
    screen.wait_for_text("Downloading: 10%")
    screen.tap("Get started")
    screen.device.configure_model(model.url)
    screen.wait_for_text("How can I help?")


def test_without_a_model_chat_says_how_to_set_one(new_screen):
    screen = new_screen
    screen.tap("Skip for now")
    screen.device.power_cycle()
    screen.wait_for_text("No model yet")
    screen.keys("Hello", "Enter")
    screen.tap("There is no model to answer yet. Tap here to set one.")
    screen.tap("Moonshot")
    screen.tap("Save")
    screen.wait_for_text("Moonshot needs an API key.")
    screen.tap("back")
    screen.tap("back")
    assert screen.find("Message")["text"] == "Hello"


def test_a_wrong_password_does_not_cost_the_network_that_worked(screen):
    screen.open("Settings")
    screen.tap("Wi-Fi")
    screen.tap("Workshop")
    screen.keys("wrong password", "Enter")
    screen.wait_for_text("refused the password")
    screen.tap("back")
    screen.wait_for_text("Connected to Simulator")


def test_a_power_cut_while_a_network_is_tried_keeps_the_one_that_worked(screen):
    device = screen.device
    screen.open("Settings")
    screen.tap("Wi-Fi")
    screen.tap("Workshop")
    device.hardware.wifi.join_ms = 60_000
    screen.keys("wrong password", "Enter")
    screen.wait_for_text("Joining Workshop")
    device.hardware.wifi.join_ms = 40
    device.power_cycle()
    assert device.request("wifi_status")["ssid"] == "Simulator"


def test_networks_are_marked_joined_again_without_a_password_and_forgotten(screen):
    def detail_of(ssid):
        texts = screen.texts()
        return texts[texts.index(ssid) + 1]

    screen.open("Settings")
    screen.tap("Wi-Fi")
    screen.tap("Workshop")
    screen.keys("tabclaw123", "Enter")
    screen.wait_for_text("Connected to Workshop")
    assert (detail_of("Workshop"), detail_of("Simulator")) == ("Connected", "Saved")
    assert screen.findings() == []
    for ssid in ("Simulator", "Workshop"):
        screen.tap(ssid)
        screen.tap("Join")
        screen.wait_for_text("Connected to " + ssid)
    for target in ("Workshop", "Forget", "Forget"):
        screen.tap(target)
    screen.wait_for_text("Connected to Simulator")
    assert "Saved" not in screen.texts()


def test_a_zones_row_has_its_offset_and_its_time(screen):
    screen.open("Settings")
    screen.scroll_to("Time zone")
    screen.tap("Time zone")
    screen.keys("GMT+5:30")
    screen.wait_until_gone("Asia/Tokyo")
    row = next(text for text in screen.texts() if text.startswith("India · UTC+5:30 · "))
    shown = datetime.strptime(row[-5:], "%H:%M")
    there = datetime.now(ZoneInfo("Asia/Kolkata"))
    assert (there.hour * 60 + there.minute - shown.hour * 60 - shown.minute) % 1440 <= 2
    assert screen.findings() == []


def test_a_key_stays_with_another_path_and_its_field_says_when_it_would_not(chat, model):
    chat.open("Settings")
    for target in ("AI services", "Model", "pencil"):
        chat.tap(target)
    chat.tap(model.url)
    chat.keys("", "Home", *["Delete"] * len(model.url))
    chat.keys("http://127.0.0.1:9/v1")
    chat.find("Enter it again for this address")
    chat.keys("", *["Backspace"] * len("9/v1"))
    chat.keys(model.url.rpartition(":")[2] + "/other")
    chat.find("Saved. Type to replace it")
    chat.keys("", "Enter")
    chat.wait_for_text("Which model")
    stored = chat.device.request("llm_config_get")
    assert stored["base_url"].endswith("/other") and stored["has_key"]


def test_a_refusal_shows_its_field_above_the_keyboard(screen):
    screen.open("Settings")
    screen.tap("AI services")
    screen.tap("Model")
    screen.tap("Moonshot")
    address = next(text for text in screen.texts() if text.startswith("https://"))
    whole = screen.find(address)["h"]
    screen.tap(address)
    screen.keys("", "Home", "Delete", "Enter")
    screen.wait_for_text("must start with http://")
    assert screen.find(address[1:])["h"] == whole and screen.shows("space")
    screen.keys("h", "Enter")
    screen.wait_for_text("Moonshot needs an API key.")
    assert screen.find("Required")["h"] == whole


def test_autonomy_time_zone_and_brightness_are_stored(screen):
    screen.open("Settings")
    screen.tap("Autonomy")
    screen.tap("Read-only")
    screen.scroll_to("Time zone")
    screen.tap("Time zone")
    screen.keys("sao PAULO")
    screen.tap("America/Sao Paulo")
    screen.scroll_to("Display")
    screen.tap("Display")
    slider = next(widget for widget in screen.tree()["widgets"] if widget["type"] == "slider")
    screen.drag((500, slider["y"]), (40, slider["y"]))

    screen.device.power_cycle()
    assert (setting(screen, "timezone"), setting(screen, "brightness")) == ("America/Sao_Paulo", 5)
    screen.device.wait_for(lambda: screen.device.simulator.frame.backlight == 5)
    screen.open("Settings")
    assert "Read-only" in screen.texts()


def test_the_kept_launcher_and_settings_show_what_changed_while_they_were_hidden(screen):
    device = screen.device
    screen.open("Settings")
    screen.scroll_to("About")
    screen.open("Chat")
    device.tool("settings", action="set", key="timezone", value="Asia/Tokyo")
    device.request("fs_write", path="/flash/apps/late.py", text="# title: Latecomer\n")
    screen.home()
    assert screen.shows("Latecomer")
    screen.tap("Settings")
    assert screen.shows("Wi-Fi") and any("Tokyo" in text for text in screen.texts(all=True))


def test_in_landscape_the_welcome_and_the_phones_code_are_whole(new_screen):
    def is_whole(text):
        shown = next(each for each in screen.tree()["widgets"] if text in each.get("text", ""))
        return shown["y"] + shown["h"] < 640 and screen.findings() == []

    screen = new_screen
    screen.turn("landscape")
    assert screen.find("Get started")["y"] == screen.find("Skip for now")["y"]
    assert is_whole("An agent that lives")
    screen.tap("Set up from a phone")
    screen.tap("Simulator")
    screen.wait_for_text("Works once")
    assert is_whole("Then scan this")
