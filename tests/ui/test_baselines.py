"""The main screens look as their pictures in tests/ui/pictures do.

After a change that is meant, renew the pictures and look at them:

    RENEW_BASELINES=1 make test ARGS=tests/ui/test_baselines.py
"""

from contextlib import contextmanager

import pytest

from tests.harness.app_making import app, checks, edit, push
from tests.harness.feed import rebooted
from tests.harness.model_server import call, say
from tests.harness.screen import Screen
from tests.ui.baselines import RENEW, Baselines
from tests.ui.screenshots import RECIPE

MONDAY, TUESDAY = "2027-05-03T09:41", "2027-05-04T09:41"


@contextmanager
def baselines_of(screen, minute=None):
    """Fails at the end, so that one run shows every screen that changed."""
    baselines = Baselines(screen, minute)
    baselines.hold_clock()
    yield baselines
    if baselines.problems:
        advice = f"If that is meant: {RENEW}"
        pytest.fail("\n".join([*baselines.problems, advice]), pytrace=False)


def test_first_run_and_safe_mode(boot):
    device = boot(fresh=True, knows_time=False)
    screen = Screen(device)
    with baselines_of(screen) as baselines:
        screen.find("Get started")
        baselines.check("setup-welcome")
        screen.tap("Get started")
        screen.find("Workshop")
        baselines.check("setup-wifi")
        screen.tap("Workshop")
        screen.keys("tabclaw123", "Enter")
        screen.find("Moonshot")
        baselines.check("setup-services")

        rebooted(device, lambda: device.request("safe_mode", enable=True))
        device.wait_for(lambda: device.request("wifi_status")["state"] == "online")
        screen.find("Restart normally")
        baselines.check("safe-mode")


def test_chat(chat, model):
    device = chat.device
    with baselines_of(chat, MONDAY) as baselines:
        chat.find("Message")
        baselines.check("chat-empty")

        model.script(say(RECIPE))
        device.ask("A quick crêpe recipe? 谢谢")
        chat.wait_for_text("always fails")
        baselines.check("chat-markdown")

        chat.tap("new")
        chat.tap("Message")
        chat.type("Tidy")
        chat.find("Tidy")
        baselines.check("chat-keyboard")

        device.tool("notes", action="append", name="shopping", text="milk")
        model.script(call("notes", action="delete", name="shopping"), say("I kept it."))
        chat.tap("Send")
        chat.find("Allow once")
        phase = chat.find("Waiting for your approval")
        spinner = (phase["x"] - 60, phase["y"], phase["x"], phase["y"] + 2 * phase["h"])
        elapsed, countdown = map(baselines.text_box, (r"\d+:\d\d · .*", "Denied in .*"))
        baselines.check("chat-approval", spinner, elapsed, countdown, *baselines.edge_boxes())
        chat.tap("Deny")
        device.wait_for_state(state="idle")

        baselines.minute = TUESDAY  # Yesterday's conversations show no time of day.
        baselines.hold_clock()
        chat.tap("conversations")
        chat.find("3 May 2027")
        baselines.check("conversations")


def test_receipts(chat, model):
    device = chat.device
    with baselines_of(chat, MONDAY) as baselines:
        push(device, "timer", app('ui.label("one")'))
        model.script(say("Mache ich, um acht."))
        device.ask("Erinnere mich an den Müll")
        model.script(
            call("schedule", action="add", at="2027-06-01 08:00", do="remind", prompt="Müll"),
            call("notes", action="append", name="shopping", text="bin bags"),
            call("app_read", name="timer"),
            edit("timer", "one", "two"),
            *checks("timer"),
            say("Jetzt ist alles erledigt."),
        )
        device.ask("Wirklich?")
        chat.find("Open")
        took = baselines.text_box(r"7 steps in .*")
        baselines.check("chat-receipts", took)


def test_settings(chat):
    screen = chat
    with baselines_of(screen, MONDAY) as baselines:

        def check_page(title, landmark):
            screen.tap(title)
            screen.find(landmark)
            baselines.check("settings-" + title.lower().replace(" ", "-"))
            screen.tap("back")

        screen.open("Settings")
        screen.find("Wi-Fi")
        baselines.check("settings-top")
        check_page("Channels", "Pair")
        check_page("AI services", "Learn from chats")
        check_page("Autonomy", "Audit log")

        screen.scroll_to("About")
        screen.drag((400, 1000), (400, 700))  # Against the end, wherever the last drag stopped.
        screen.find("About")
        baselines.check("settings-bottom", baselines.text_box("Version .*"))
        check_page("Display", "On battery")
        check_page("Sound", "Speak replies")
        check_page("Power", "Charging")
        check_page("Updates", "No update feed")


def test_apps(screen):
    device = screen.device
    with baselines_of(screen, MONDAY) as baselines:
        screen.home()
        screen.find("Files")
        baselines.check("launcher")

        device.tool("sd_agent_write", path="logs/May.csv", text="Fern,250\n")
        device.tool("sd_agent_write", path="Shopping list.txt", text="Milk\n")
        screen.tap("Files")
        screen.find("Media")
        baselines.check("files")
        screen.tap("Agent")
        screen.find("logs")
        baselines.check("files-folder")

        screen.open("Clock")
        screen.find("Alarms")
        baselines.check("clock", baselines.text_box(r"\d\d"))

        for job in (
            {"cron_expr": "30 7 * * *", "prompt": "Sum up the weather"},
            {"cron_expr": "0 18 * * 0,6", "do": "remind", "prompt": "Water the fern"},
            {"trigger_event": "battery_low", "do": "remind", "prompt": "Plug me in"},
        ):
            device.tool("schedule", action="add", **job)
        device.tool("schedule", action="pause", id=1)
        screen.open("Automations")
        screen.find("Plug me in")
        baselines.check("automations")

        screen.open("AI Tests")
        screen.find("Run all")
        baselines.check("ai-tests")
