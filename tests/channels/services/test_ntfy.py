"""Alerts through the real ntfy server."""

import json
import urllib.request

import pytest

from tests.channels.services.programs import Program, free_port
from tests.harness import conda
from tests.harness.lan import channel, turn_on

TOPIC, TOKEN = "ferns-x7Q_2", "tk_" + "a1" * 14 + "z"
UNUSED_HASH = "$2a$10$" + "a" * 53


class Ntfy(Program):
    """Anyone may read, and only the token may write. No upstream or Firebase is set."""

    def __init__(self, folder):
        self.port = free_port()
        self.values = {"topic": TOPIC, "token": TOKEN, "api_url": f"http://127.0.0.1:{self.port}"}
        config = {
            "listen-http": f"127.0.0.1:{self.port}",
            "log-level": "error",
            "visitor-request-limit-exempt-hosts": "127.0.0.1",  # The test polls.
            "cache-file": str(folder / "cache.db"),
            "auth-file": str(folder / "users.db"),
            "auth-default-access": "read-only",
            "auth-users": [f"claw:{UNUSED_HASH}:admin"],
            "auth-tokens": [f"claw:{TOKEN}"],
        }
        (folder / "ntfy.yml").write_text(json.dumps(config))
        self.command = [conda.installed("ntfy", "2.21.0"), "serve", "-c", folder / "ntfy.yml"]

    def alerts(self):
        with urllib.request.urlopen(f"{self.values['api_url']}/{TOPIC}/json?poll=1") as answer:
            return [(each.get("title"), each["message"]) for each in map(json.loads, answer)]


@pytest.fixture
def ntfy(tmp_path):
    with Ntfy(tmp_path) as ntfy:
        yield ntfy


def test_alerts_and_reminders_arrive_once_and_outlast_the_server(device, ntfy):
    turn_on(device, "ntfy", **ntfy.values)
    device.power_cycle()
    device.wait_for(lambda: channel(device, "ntfy")["state"] == "online")
    ntfy.stop()
    words = "Boiler: 91 °C\nX-Click: **not markup** 你好"
    device.tool("notify", text=words)
    device.wait_for(lambda: channel(device, "ntfy")["state"] == "failed")
    ntfy.start()
    device.tool("schedule", action="add", in_sec=1, do="remind", prompt="Tea")
    device.wait_for(lambda: len(ntfy.alerts()) >= 3)
    assert ntfy.alerts() == [
        ("tabclaw", "Alerts will arrive here."),
        ("Alert", words),
        (None, "Reminder: Tea"),
    ]
    assert TOPIC not in "".join(device.log) + json.dumps(device.request("channels"))


def test_a_wrong_topic_or_token_is_named(device, ntfy):
    for wrong, problem in (({"topic": "ntfy.sh/a"}, "A topic is"), ({"token": ""}, "access token")):
        device.request("channel_config", name="ntfy", values=ntfy.values | wrong)
        device.wait_for(lambda problem=problem: problem in channel(device, "ntfy")["detail"])
    assert not ntfy.alerts()
