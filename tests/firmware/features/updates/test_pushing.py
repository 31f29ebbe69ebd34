"""Signed apps over the LAN."""

import json

import pytest

from tabclaw import pushing, signing
from tabclaw.paths import TREE
from tests.harness.feed import new_key, trust
from tests.harness.lan import Lan

HEADER = "# title: Tide table\n# permissions: agent, http:tides.test\n"
BODY = 'from claw import ui\nui.label("{}")\n'


def stored(device, name="tides"):
    return device.request("fs_read", path=f"/flash/apps/{name}.py").get("text")


def test_a_pushed_app_cannot_run_until_its_permissions_were_shown(screen, kit, tmp_path):
    device, file = screen.device, tmp_path / "tides.py"
    file.write_text(HEADER + BODY.format("High at noon"), "utf-8-sig", newline="\r\n")
    assert "tabclaw app pair" in kit.failure("app", "push", file, "--lan")
    kit("app", "pair")
    assert "waits" in kit("app", "push", file, "--lan").err
    assert device.request("app_run", name="tides")["err"] == "not_found"

    device.power_cycle()
    screen.tap("An app was pushed")
    screen.wait_for_text("Exchange data with tides.test")
    assert screen.shows("Tide table") and screen.findings() == []
    screen.tap("Install")
    screen.wait_for_text("App installed")
    screen.open("Tide table")
    screen.wait_for_text("High at noon")

    url = device.wait_for(lambda: device.request("channels")["lan"])
    file.write_text(HEADER + BODY.format("Low at six"))
    assert "Installed" in kit("app", "push", file, "--lan", url).err
    file.write_text(HEADER.replace("agent", "tool:notes") + BODY.format("Greedy"))
    assert "waits" in kit("app", "push", file, "--lan", url).err
    screen.tap("close")
    device.request("open_settings")
    screen.scroll_to("Updates")
    screen.tap("Updates")
    screen.tap("tides")
    screen.wait_for_text("Use the tool notes")
    screen.tap("Discard")
    screen.wait_until_gone("tides")
    assert "Low at six" in stored(device)

    device.tool("app_delete", name="tides")
    file.write_text(BODY.format("A stranger now"))
    assert "waits" in kit("app", "push", file, "--lan", url).err


def test_a_device_with_another_key_is_sent_nothing_until_it_is_paired_again(screen, kit, tmp_path):
    file, paired = tmp_path / "tides.py", signing.config_home() / "devices.json"
    file.write_text(BODY.format("High at noon"))
    kit("app", "pair")
    record = json.loads(paired.read_text())
    ((mac, known),) = record["devices"].items()
    sample = json.loads((TREE / "tests/formats/devices-2.json").read_text())
    assert sample["version"] == record["version"]

    (other,) = sample["devices"].values()
    record["devices"][mac] = other | {"url": known["url"], "token": known["token"]}
    paired.write_text(json.dumps(record))
    assert "does not have the paired device's key" in kit.failure("app", "push", file, "--lan")
    before_https = {mac: {"url": "http://127.0.0.1", "token": known["token"]}}
    paired.write_text(json.dumps({"version": 1, "devices": before_https}))
    assert "tabclaw app pair" in kit.failure("app", "push", file, "--lan")
    assert not screen.shows("An app was pushed")

    kit("app", "pair")
    moved = known["url"].replace("https://127.0.0.1", "localhost")
    assert "waits" in kit("app", "push", file, "--lan", moved).err


@pytest.fixture
def push(device):
    lan, key = Lan(device), new_key()
    trust(device, key, "apps")

    def send(data=None, key=key, purpose="apps", **changes):
        fields = {"name": "tides", "source": BODY, "issued": 10, "device": ""} | changes
        reply = lan.request("POST", "/api/push", data or signing.sign(key, purpose, fields))
        return reply.json.get("err") or reply.json["state"]

    send.key, send.lan = key, lan
    return send


def test_a_bad_package_changes_nothing(device, push):
    good = signing.sign(push.key, "apps", {"name": "a", "source": "1", "issued": 1, "device": ""})
    assert push.lan.request("POST", "/api/push", good, paired=False).status == 401
    assert push(good[:-9]) == "malformed"
    assert push(good.replace(b'"a\\"', b'"b\\"')) == "bad_signature"
    assert push(key=new_key()) == "untrusted_key"
    assert push(purpose="firmware") == "bad_signature"
    assert push(device="02:00:00:00:00:00") == "wrong_device"
    assert push(name="../system/x") == "bad_name"
    assert push(source="def (") == "syntax_error"
    assert push(source="#" * 70_000) == "too_large"
    assert push(issued="now") == "malformed"

    assert [push(), push(), push(issued=9)] == ["waiting", "replayed", "replayed"]
    assert [push(name=name) for name in "abcd"] == ["waiting"] * 3 + ["too_many"]
    assert stored(device) is None


def test_what_is_installed_is_what_was_shown_and_is_still_trusted(screen, push):
    push()
    screen.tap("An app was pushed")
    screen.find("Install")
    push(issued=11, source=HEADER + BODY)
    screen.wait_until_gone("Pushed app")
    screen.tap("An app was pushed")
    screen.device.request("keys", op="revoke", id=signing.key_id(push.key.public_key()))
    screen.tap("Install")
    screen.wait_for_text("does not trust")
    assert stored(screen.device) is None


def test_a_packed_app_and_one_of_format_1_are_taken(device, kit, push, tmp_path):
    (tmp_path / "tides.py").write_text(BODY)
    kit("release", "keygen", "--key", pushing.key_path())
    kit("release", "trust", "--apps", "--key", pushing.key_path())
    kit("app", "pack", "tides.py")
    assert push((tmp_path / "tides.tabclaw.json").read_bytes()) == "waiting"

    sample = json.loads((TREE / "tests/formats/trusted-keys-1.json").read_text())["keys"][0]
    device.request("keys", op="trust", key=sample["key"], purpose="apps")
    assert push((TREE / "tests/formats/app-package-1.json").read_bytes()) == "waiting"
