"""The developer's kit. Commands run in this process, which spares each its start-up."""

import random

from tests.harness.app_making import ANSWERS, plan
from tests.harness.model_server import say


def test_files_round_trip_whatever_they_hold(device, kit, tmp_path):
    contents = {"noise.bin": random.Random(1).randbytes(20_000), "empty": b""}
    contents["bom 你好.txt"] = b"\xef\xbb\xbfone\r\n\x03two"
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
        assert kit.json("put", "data/", name) == {"path": "/flash/data/" + name, "size": len(data)}
        kit.json("get", "data/" + name, "--out", "copy")
        assert (tmp_path / "copy").read_bytes() == data
    listed = {entry["path"]: entry["size"] for entry in kit.json("list", "-r")["entries"]}
    assert listed["/flash/data/noise.bin"] == 20_000
    assert "    20,000  /flash/data/noise.bin\n" in kit("list", "/flash/data").out

    assert "does not exist" in kit.failure("get", "nothing")
    assert "holds secrets" in kit.failure("get", "system/settings.json")
    assert "starts with /flash" in kit.failure("put", "../x", "empty")
    assert "absent: No such file" in kit.failure("put", "x", "absent")
    (tmp_path / "huge").write_bytes(bytes(5_000_000))
    assert "larger than" in kit.failure("put", "x", "huge")


def test_notes_are_pulled(device, kit, tmp_path):
    assert kit.json("notes", "pull") == {"files": []}
    device.tool("notes", action="append", name="bugs", text="café")
    (file,) = kit.json("notes", "pull")["files"]
    assert (tmp_path / file).read_text().strip() == "café"


def test_status_shows_text_and_a_swipe_goes_back(screen, kit):
    assert kit.json("status")["wifi"] == "online"
    assert not screen.shows("HOST")
    kit("status", "building", "now")
    screen.wait_for_text("building now")
    screen.device.request("open_settings")
    kit("swipe", 8, 600, 300, 610, "--ms", 50)
    screen.wait_for_app("launcher")
    assert "x is from 0 to 719" in kit.failure("swipe", 0, 0, 720, 0)


def test_chat_test_calls_no_model_and_leaves_no_trace(device, kit, model):
    device.configure_model(model.url)
    first = device.request("chat_session", op="list")["current"]
    device.request("chat_session", op="new")
    before = device.request("chat_session", op="open", id=first)
    assert kit.json("chat-test")["ok"] and not model.requests
    after = device.request("chat_session", op="list")
    assert (after["current"], len(after["sessions"])) == (before["current"], 2)
    assert not device.request("chat_test_mode", enable=False)["was_enabled"]


def test_a_plan_is_shown_and_approved(device, kit, model):
    device.configure_model(model.url)
    assert kit("plan-show").out == "No plan is waiting.\n"
    device.tool("app_plan_request", **plan("game"))
    assert "2. How do you move?\n   - Swipe\n" in kit("plan-show").out
    revision = kit.json("plan-show")["revision"]
    approve = ["plan-approve", "--confirm", *(f"--answer={answer}" for answer in ANSWERS)]
    assert "answer" in kit.failure(*approve[:-1])
    assert "not waiting" in kit.failure(*approve, "--revision", revision + 1)

    model.script(say("Which size of tile?"))
    assert kit.json(*approve, "--wait-idle")["reply"] == "Which size of tile?"
    assert "How do you move? Swipe" in model.requests[0]["messages"][-1]["content"]
    assert "No plan is waiting" in kit.failure(*approve)
