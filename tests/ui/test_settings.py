"""The first run and Settings, by touch."""

import json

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
