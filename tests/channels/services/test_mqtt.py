"""Against Debian's mosquitto."""

import pytest

from tabclaw import signing
from tests.harness.feed import new_key, trust
from tests.harness.lan import channel, turn_on
from tests.harness.loopback import LoopbackServer
from tests.harness.model_server import call, say
from tests.harness.screen import Screen


@pytest.fixture
def broker(start_broker):
    return start_broker()


def test_home_assistant_finds_the_device_and_asks_it(device, model, broker):
    home = broker.join(device)
    device.wait_for(lambda: broker.heard[home + "/status"] == [b"online"])
    entities = {
        topic.split("/")[3]: broker.objects(topic)[0]
        for topic in list(broker.heard)
        if topic.startswith("homeassistant/")
    }
    assert set(entities) == {"agent", "battery", "reply", "ask"}
    assert {each["availability_topic"] for each in entities.values()} == {home + "/status"}
    ask, reply = entities["ask"]["command_topic"], entities["reply"]["state_topic"]
    state = entities["agent"]["state_topic"]

    broker.publish(ask + "/early", "Before the owner has paired this broker")
    broker.pair(device, home)
    device.tool("notes", action="append", name="list", text="eggs")
    device.request("share", path="/flash/notes/list.md")
    model.script(call("notes", action="delete", name="list"), say("Kept. " + "é" * 5000))
    broker.publish(ask, "Clear my list")
    broker.wait_for_last(state, state="waiting_user")
    broker.publish(ask, "/allow")
    broker.wait_for_text(reply, "Only the owner")
    screen = Screen(device)
    screen.tap("Your approval is needed")
    screen.tap("Deny")
    broker.wait_for_last(reply, text="Kept. " + "é" * 5000)
    broker.wait_for_last(state, state="idle")
    assert 0 <= broker.objects(state)[-1]["battery"] <= 100

    for payload, words in ((b"\xff", "not UTF-8"), (bytes(300_000), "too long")):
        broker.publish(ask + "/hall", payload)
        broker.wait_for_text(reply + "/hall", words)
    assert len(model.requests) == 2 and not broker.heard[reply + "/early"]


def test_a_question_waits_out_a_restart_and_is_answered_once(device, broker):
    home = broker.join(device)
    broker.pair(device, home)
    broker.publish(home + "/ask/a", "Retained", retain=True)
    broker.wait_for_text(home + "/reply/a", "Retained")
    device.power_off()
    device.wait_for(lambda: broker.heard[home + "/status"][-1] == b"offline")
    broker.publish(home + "/ask/a", "While off")
    device.power_on()
    broker.wait_for_text(home + "/reply/a", "While off")

    broker.stop()
    broker.heard[home + "/status"].clear()
    broker.start()
    device.wait_for(lambda: b"online" in broker.heard[home + "/status"])
    broker.publish(home + "/ask/a", "Back")
    broker.wait_for_text(home + "/reply/a", "Back")
    replies = [each["text"] for each in broker.objects(home + "/reply/a")]
    # The power may have gone before the device knew that the first had been answered.
    replies = [text for text in replies if not text.startswith("I was restarted")]
    assert replies == ["Heard: Retained", "Heard: While off", "Heard: Back"]


def test_a_redelivered_question_is_dropped_even_after_a_restart(device, model, stack):
    """mosquitto cannot be told to lose an acknowledgement, so this broker is scripted."""

    class Forgetful(LoopbackServer):
        heard = b""

        def serve(self, connection):
            self.connection = connection
            connection.sendall(b"\x20\x02\x00\x00" + b"\x90\x05\xff\xff\x01\x01\x01")
            while data := connection.recv(4096):
                with self.changing():
                    self.heard += data

        def ask(self, chat, text, id, is_duplicate=False):
            topic = f"tabclaw/{mac}/ask/{chat}".encode()
            body = len(topic).to_bytes(2) + topic + id.to_bytes(2) + text.encode()
            self.connection.sendall(bytes([0x3A if is_duplicate else 0x32, len(body)]) + body)

    broker, mac = stack.enter_context(Forgetful()), device.request("hello")["mac"].replace(":", "")
    turn_on(device, "mqtt", broker=f"127.0.0.1:{broker.port}")
    broker.ask("pairing", device.request("pairing", op="code")["code"], 1)
    model.script(say("Never sent").held())
    broker.ask("a", "Once", 2)
    model.wait_until_held()
    device.power_cycle()
    device.wait_for(lambda: channel(device, "mqtt")["state"] == "online")
    broker.ask("a", "Once", 2, is_duplicate=True)
    broker.ask("a", "New, though marked", 3, is_duplicate=True)
    broker.wait_for(lambda: b"I was restarted" in broker.heard)
    model.wait_for_requests(2)
    assert b"New, though marked" in model.requests[1].raw


def test_one_message_pushes_an_app_to_three_devices(device, boot, broker):
    def package(source, issued, key):
        fields = {"name": "tides", "source": source, "issued": issued, "device": ""}
        return signing.sign(key, "apps", fields)

    def all_say(**result):
        for home in homes:
            broker.wait_for_last(home + "/pushed", **result)

    devices, key = [device, boot(), boot()], new_key()
    for each in devices:
        trust(each, key, "apps")
    homes = [broker.join(each) for each in devices[:2]]
    broker.publish("tabclaw/all/push/tides", package("print(1)\n", 1, key), retain=True)
    homes.append(broker.join(devices[2]))
    assert len(set(homes)) == 3
    all_say(ok=True, name="tides", state="waiting")
    for screen in map(Screen, devices):
        screen.tap("An app was pushed")
        screen.tap("Install")
        screen.wait_for_text("App installed")

    source = "print(2)\n" + "# A long app, in many TCP segments.\n" * 500
    broker.publish("tabclaw/all/push", package(source, 2, key))
    all_say(ok=True, state="installed")
    for data, err in (
        (package("print(3)\n", 3, new_key()), "untrusted_key"),
        (package("print(1)\n", 1, key), "replayed"),
        (bytes(300_000), "too_large"),
    ):
        broker.publish("tabclaw/all/push", data)
        all_say(ok=False, err=err)
    broker.publish(homes[0] + "/push", package("print(4)\n", 4, key))
    broker.wait_for_last(homes[0] + "/pushed", state="installed")
    stored = [each.request("fs_read", path="/flash/apps/tides.py")["text"] for each in devices]
    assert [text[:8] for text in stored] == ["print(4)", "print(2)", "print(2)"]


def test_a_wrong_setting_is_named(device, broker):
    for change, words in (
        ({"password": "wrong"}, "refused the user name or the password"),
        ({"broker": "http://127.0.0.1"}, "mqtts://HOST"),
        ({"prefix": "a/#"}, "without + or #"),
    ):
        device.request("channel_config", name="mqtt", values=broker.values | change)
        device.wait_for(lambda words=words: words in channel(device, "mqtt")["detail"])
