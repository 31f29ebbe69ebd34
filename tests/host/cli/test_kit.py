"""The developer's kit. Commands run in this process, which spares each its start-up."""

import json
import random
import zipfile

from tabclaw.paths import TREE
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


def test_a_backup_holds_no_secret_and_restores_to_that_moment(device, kit, tmp_path):
    device.configure_model("http://127.0.0.1:9/v1", api_key="sk-secret-0123456789")
    device.request("settings", set={"timezone": "Asia/Tokyo"})
    device.request("chat_test_mode", enable=True)
    device.ask("Remember this")
    device.tool("notes", action="append", name="kept", text="milk")
    state = {"path": "/flash/system/apps/game.state.json"}
    device.request("fs_write", text='{"best":7}', **state)
    job = device.tool("schedule", action="add", kind="once", in_sec=3600, prompt="Stretch")["id"]
    kit.json("backup", "b.zip")
    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        assert not any(b"sk-secret" in archive.read(name) for name in archive.namelist())

    device.ask("And forget this")
    device.tool("notes", action="delete", name="kept")
    device.tool("notes", action="append", name="later", text="eggs")
    device.request("settings", set={"timezone": "UTC"})
    device.request("fs_write", text="{}", **state)
    device.tool("schedule", action="remove", id=job)
    assert "Give --yes" in kit.failure("restore", "b.zip")
    assert "/flash/notes/later.md" in kit.json("restore", "b.zip", "--yes")["removed"]
    assert "milk" in device.tool("notes", action="read", name="kept")["text"]
    history = device.request("chat_session", op="history")["messages"]
    assert [row["content"] for row in history] == ["Remember this", "echo: Remember this"]
    assert device.request("settings")["values"]["timezone"] == "Asia/Tokyo"
    assert device.request("fs_read", **state)["text"] == '{"best":7}'
    assert "Stretch" in str(device.tool("schedule", action="list"))
    assert device.request("llm_config_get")["has_key"]


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


def test_a_format_1_backup_restores_even_if_zipped_again_in_a_folder(device, kit, tmp_path):
    facts = b"\xef\xbb\xbf" + (TREE / "tests/formats/backup-1.json").read_bytes()
    zipped(
        tmp_path / "b.zip",
        {
            "b/backup.json": facts,
            "b/flash/notes/old.md": "from before",
            "b/flash/system/grants.json": "{}",
        },
    )
    said = kit("restore", "b.zip", "--yes").err
    assert (
        "did not take the setting retired" in said and "not take /flash/system/grants.json" in said
    )
    assert device.tool("notes", action="read", name="old")["text"] == "from before"
    assert device.request("settings")["values"]["brightness"] == 40


def test_a_bad_backup_never_reaches_the_device(device, kit, tmp_path):
    facts = {"backup.json": json.dumps({"version": 1, "settings": {}})}
    for files, message in (
        ({"notes.txt": "x"}, "has no backup.json"),
        ({"backup.json": json.dumps({"version": 2, "settings": {}})}, "Upgrade tabclaw"),
        (facts | {"flash/../x": "x"}, "it names flash/../x"),
        (facts | {"flash/big": bytes(5_000_000)}, "more than the device's flash"),
    ):
        zipped(tmp_path / "b.zip", files)
        assert message in kit.failure("restore", "b.zip", "--yes")
    (tmp_path / "b.zip").write_bytes((tmp_path / "b.zip").read_bytes()[:-30])
    assert "is damaged" in kit.failure("restore", "b.zip", "--yes")
    assert device.simulator.boots == 1


def test_a_restore_unties_chat_services_from_their_conversations(micropython):
    async def sessions():
        from channels.chats import Chats
        from firmware.commands import backup
        from system import files
        from tools_registry.request import Request

        class Stub:
            def exists(self, id):
                return True

            def create(self):
                return 7

        files.make_folders("/flash/system")
        stub = Stub()
        before = Chats(stub).open("telegram:1")
        (command,) = backup.backup_commands([], True)
        await command.run(Request(None, {"op": "prepare_restore"}))
        return before, Chats(stub).session("telegram:1")

    assert micropython(sessions) == [7, 0]
