"""Backing up and restoring, with the wrong turns and accidents that they meet."""

import json
import random
import zipfile

import pytest

from tabclaw import restarting
from tabclaw.link import LinkError
from tabclaw.paths import TREE
from tests.harness.backups import contents, run, watching

KEY = "sk-secret-0123456789"


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def is_normal(device):
    return not device.request("hello")["safe_mode"]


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


def test_models_come_back_with_the_keys_that_the_device_has_for_them(device, kit, tmp_path):
    def add(name, port, **more):
        url = f"http://127.0.0.1:{port}/v1?token=sk-query"
        device.request("llm_models", op="add", base_url=url, model=name, api_key=KEY + name, **more)

    add("first", 7)
    add("spare", 8, fallback=True)
    add("gone", 9)
    assert "API key of spare@127.0.0.1:8" in kit("backup", "b.zip").out
    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        assert not any(b"sk-" in archive.read(name) for name in archive.namelist())
    device.request("llm_models", op="use", name="spare")
    device.request("llm_models", op="remove", name="gone")
    add("later", 6)
    said = kit("restore", "b.zip", "--yes").out
    assert "API key of later@" in said and "API key of gone@" in said
    models = device.request("llm_models", op="list")["models"]
    assert [[m[k] for k in ("model", "in_use", "fallback", "has_key")] for m in models] == [
        ["first", True, False, True],
        ["gone", False, False, False],
        ["spare", False, True, True],
    ]


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


def test_a_format_1_backup_restores_even_if_zipped_again_in_a_folder(device, kit, tmp_path):
    device.configure_model("http://127.0.0.1:9/v1")
    record = {"path": "/flash/system/apps/game.json"}
    device.request("fs_write", text='{"version":1}', **record)
    facts = b"\xef\xbb\xbf" + (TREE / "tests/formats/backup-1.json").read_bytes()
    zipped(
        tmp_path / "b.zip",
        {
            "b/backup.json": facts,
            "b/flash/notes/old.md": "from before",
            "b/flash/system/grants.json": "{}",
        },
    )
    said = kit("restore", "b.zip", "--yes").out
    assert "setting retired, which" in said and "/flash/system/grants.json, which" in said
    assert "cannot back up: the SD card, the model" in said
    assert device.request("llm_config_get")["has_key"]
    assert device.request("fs_read", **record)["text"] == '{"version":1}'
    assert device.tool("notes", action="read", name="old")["text"] == "from before"
    assert device.request("settings")["values"]["brightness"] == 40


def test_a_format_1_backup_keeps_what_was_on_the_card_and_is_packed_now(
    boot_with_card, stored, tmp_path
):
    moved, line = "/sdcard/chats/7-aa.jsonl", b'{"role":"user","content":"Hi"}\n'
    meta = json.dumps({"version": 1, "title": "Oslo", "moved_to": moved})
    device = boot_with_card({moved[8:]: line * 2000})
    device.power_off()
    stored.put(device, {"/flash/chats/7.meta.json": meta.encode()})
    device.power_on()
    device.wait_for(lambda: device.request("backup", op="read", path=moved).get("err"))
    facts = {"version": 1, "settings": {}, "mac": device.request("hello")["mac"]}
    zipped(tmp_path / "b.zip", {"backup.json": json.dumps(facts), "flash/chats/7.meta.json": meta})

    device.hardware.card.set_in(False)
    assert "Nothing was changed" in run(device, "restore", tmp_path / "b.zip", "--yes", status=1)
    device.hardware.card.set_in(True)
    assert "not in the slot" not in run(device, "restore", tmp_path / "b.zip", "--yes")
    page = device.request("chat_session", op="history", id=7, max=1)
    assert (page["messages"][0]["content"], page["before"]) == ("Hi", 1999 * len(line))


def test_a_format_2_backup_restores(device, kit, stored, tmp_path):
    files = {"flash/system/grants.json": '{"version":1,"always":["x"]}', "sdcard/agent/a.md": "b"}
    facts = (TREE / "tests/formats/backup-2.json").read_bytes()
    zipped(tmp_path / "b.zip", files | {"backup.json": facts})
    assert kit.json("restore", "b.zip", "--yes")["not_restored"] == ["Pairings"]
    assert device.request("grants")["always"] == ["x"]
    assert device.request("llm_config_get")["model"] == "small"
    assert stored(device)["/sdcard/agent/a.md"] == b"b"


def test_a_bad_backup_never_reaches_the_device(device, kit, tmp_path):
    facts = {"backup.json": json.dumps({"version": 1, "settings": {}})}
    for files, message in (
        ({"notes.txt": "x"}, "has no backup.json"),
        ({"backup.json": json.dumps({"version": 3, "settings": {}})}, "Upgrade tabclaw"),
        (facts | {"flash/../x": "x"}, "it names flash/../x"),
        (facts | {"flash/big": bytes(5_000_000)}, "more than the device's flash"),
    ):
        zipped(tmp_path / "b.zip", files)
        assert message in kit.failure("restore", "b.zip", "--yes")
    (tmp_path / "b.zip").write_bytes((tmp_path / "b.zip").read_bytes()[:-30])
    assert "is damaged" in kit.failure("restore", "b.zip", "--yes")
    assert device.simulator.boots == 1


def test_the_card_the_model_and_grants_reach_a_blank_device(boot, boot_with_card, stored, tmp_path):
    card = {"agent/lists/a.txt": b"milk", "media/p.jpg": noise(30_000), "chats/0/x": noise(900)}
    device = boot_with_card(card | {"holiday/other.jpg": b"not the device's"})
    device.configure_model("http://127.0.0.1:9/v1?key=sk-in-query", model="mine", api_key=KEY)
    speech = {"base_url": "http://127.0.0.1:8/v1", "model": "ears", "api_key": KEY}
    assert device.request("speech_config", stt=speech)["type"] != "error"
    device.request("settings", set={"sleep_on_usb_s": 77})
    for path in ("/flash/system/apps/game.json", "/flash/system/grants.json"):
        device.request("fs_write", path=path, text='{"version":1}')
    file = tmp_path / "b.zip"
    assert "3 are from the SD card" in run(device, "backup", file)
    held = contents(file)
    assert {p[8:]: held[p] for p in held if p.startswith("/sdcard/")} == card
    assert b"sk-" not in zipfile.ZipFile(file).read("backup.json")

    blank = boot()
    blank.hardware.card.set_in(False)
    before = stored(blank)
    assert "belong on an SD card" in run(blank, "restore", file, "--yes", status=1)
    assert stored(blank) == before and blank.simulator.boots == 1

    blank.hardware.card.set_in(True)
    blank.configure_model("http://127.0.0.1:7/v1", api_key="sk-for-another-server")
    assert "is for another server, and is erased" in run(blank, "restore", file, status=1)
    said = run(blank, "restore", file, "--yes")
    assert "Not restored:\n  The API key of the model\n  What follows “?”" in said
    assert "The API key of speech to text" in said and "kept its own:\n  Wi-Fi" in said
    now = stored(blank)
    assert {p: now[p] for p in held if "/index/" not in p}.items() <= held.items()
    assert b"sk-" not in now["/flash/system/settings.json"]
    settings = json.loads(now["/flash/system/settings.json"])
    assert (settings["llm_base_url"], settings["llm_model"]) == ("http://127.0.0.1:9/v1", "mine")
    assert (settings["stt_model"], settings["sleep_on_usb_s"]) == ("ears", 77)

    assert "Photos and recordings" in run(device, "backup", file, "--no-media")
    assert "/sdcard/media/p.jpg" not in contents(file)


def test_a_key_stays_only_with_its_own_server(micropython):
    def keys(cases):
        from firmware.commands import backup_settings
        from system.events import Events
        from system.settings import Settings

        settings, found = Settings(Events()), []
        for address, provider, given in cases:
            settings.update({"llm_base_url": address, "llm_provider": provider, "llm_api_key": "k"})
            settings.update(backup_settings.changes(settings, given)[0])
            found.append([settings.get("llm_base_url"), settings.get("llm_api_key")])
        return found

    here, there = "https://a.example/v1", "https://b.example/v1"
    cases = [
        ((here + "?q", "", {"llm_base_url": here}), [here + "?q", "k"]),
        ((here + "?q", "", {"llm_base_url": here + "beta"}), [here + "beta", "k"]),
        ((here + "?q", "", {"llm_base_url": there}), [there, ""]),
        ((here, "", {"llm_base_url": "http://a.example/v1"}), ["http://a.example/v1", ""]),
        ((here, "", {"llm_base_url": "", "llm_model": ""}), [here, "k"]),
        ((here, "", {"llm_base_url": 7, "llm_provider": "openai"}), [here, "k"]),
        ((here, "", {"llm_provider": "openai"}), ["", ""]),
        (("", "gemini", {"llm_provider": "openai"}), ["", ""]),
        (("", "", {"llm_base_url": there}), [there, ""]),
        ((here, "", {"llm_base_url": there, "llm_api_key": "planted"}), [there, ""]),
    ]
    assert micropython(keys, [case for case, _ in cases]) == [wanted for _, wanted in cases]


def test_a_backup_names_what_it_cannot_read_and_saves_nothing(boot_with_card, stored, tmp_path):
    device = boot_with_card({"chats/1-aa.jsonl": b'{"role":"user","content":"Hi"}\n'})
    meta = {"version": 1, "title": "Trip to Oslo", "moved_to": "/sdcard/chats/1-aa.jsonl"}
    device.power_off()
    device.hardware.card.set_in(False)
    stored.put(device, {"/flash/chats/1.meta.json": json.dumps(meta).encode()})
    device.power_on()
    file = tmp_path / "b.zip"
    said = run(device, "backup", file, status=1)
    assert "1 conversation on an SD card that is not in the slot: “Trip to Oslo”" in said
    assert not list(tmp_path.iterdir())
    assert "Missing:\n  1 conversation" in run(device, "backup", file, "--partial")

    device.hardware.card.set_in(True)
    assert device.request("safe_mode", enable=True)["restarting"]
    device.wait_for(lambda: device.simulator.boots == 3)
    device.simulator.wait_until_ready()
    assert "Missing" not in run(device, "backup", file)
    assert "/sdcard/chats/1-aa.jsonl" in contents(file)


def test_firmware_that_cannot_give_everything_says_so(device, tmp_path):
    def as_the_release(link, message):
        if message.get("op") == "describe":
            message["op"] = "one that it does not know"

    device.request("fs_write", path="/flash/data/a", text="words")
    with watching(as_the_release):
        assert "0.1.0 cannot back up" in run(device, "backup", tmp_path / "b.zip", status=1)
        run(device, "backup", tmp_path / "b.zip", "--partial")
        assert "Update it first" in run(device, "restore", tmp_path / "b.zip", status=1)
    assert contents(tmp_path / "b.zip")["/flash/data/a"] == b"words"


def test_a_file_that_moves_during_a_backup_is_in_it_once(device, tmp_path):
    device.request("fs_write", path="/flash/data/old", text="words")
    device.request("fs_write", path="/flash/data/list", text="old")

    def move(link, message):
        if message.get("op") == "digest" and "/flash/data/old" in message["paths"]:
            link.request("fs_remove", path="/flash/data/old")
            link.request("fs_write", path="/flash/data/new", text="words")
            link.request("fs_write", path="/flash/data/list", text="new")

    with watching(move):
        run(device, "backup", tmp_path / "b.zip")
    held = {p: data for p, data in contents(tmp_path / "b.zip").items() if "/data/" in p}
    assert held == {"/flash/data/new": b"words", "/flash/data/list": b"new"}


@pytest.fixture
def crowded(boot, stored, tmp_path):
    """A device with less room than its file /flash/data/long, which has changed since b.zip."""
    device = boot(on=False)
    stored.put(device, {"/flash/data/long": noise(250_000), "/flash/system/pad": bytes(3_600_000)})
    device.power_on()
    run(device, "backup", tmp_path / "b.zip")
    device.power_off()
    newer = {"/flash/data/long": b"", "/flash/data/newer/note": b"eggs"}
    stored.put(device, newer)
    ties = b'{"version":1,"chats":{}}'
    stored.put(device, {"/flash/data/long": noise(260_000), "/flash/system/chats.json": ties})
    device.power_on()
    assert device.request("backup", op="describe")["free_bytes"] < 200_000
    return device


def test_a_full_device_is_restored_through_a_power_cut(crowded, stored, tmp_path):
    offsets = []

    def cut(link, message):
        if message.get("op") == "write" and message["path"] == "/flash/data/long":
            offsets.append(message["offset"])
            if len(offsets) == 20:
                crowded.power_cycle()

    with watching(cut):
        run(crowded, "restore", tmp_path / "b.zip", "--yes")
    assert offsets.count(0) == 1 and is_normal(crowded)
    now = stored(crowded)
    assert now["/flash/data/long"] == noise(250_000)
    # A guest's chat must not lead to a restored conversation that has the same id.
    assert not now.keys() & {"/flash/data/newer/note", "/flash/system/chats.json"}


def test_a_restore_that_does_not_fit_changes_nothing(crowded, stored, tmp_path):
    before, free = stored(crowded), crowded.request("backup", op="describe")["free_bytes"]
    facts = {"backup.json": zipfile.ZipFile(tmp_path / "b.zip").read("backup.json")}
    zipped(tmp_path / "c.zip", facts | {"flash/data/long": bytes(1_000_000)})
    boots = crowded.simulator.boots
    assert "needs at least" in run(crowded, "restore", tmp_path / "c.zip", "--yes", status=1)
    assert crowded.simulator.boots == boots

    # Folders take more room than their files let the computer foresee.
    many = {f"flash/data/{n}/a": "x" for n in range(free // 8192 + 20)}
    zipped(tmp_path / "c.zip", facts | many | {"flash/data/long": before["/flash/data/long"]})
    said = run(crowded, "restore", tmp_path / "c.zip", "--yes", status=1)
    assert "storage is full" in said and "Nothing was changed" in said
    assert stored(crowded) == before and is_normal(crowded)


def test_a_device_whose_cable_is_pulled_starts_normally_and_resumes(
    device, screen, stored, tmp_path, monkeypatch
):
    device.request("fs_write", path="/flash/data/a", text="one")
    device.request("fs_write", path="/flash/data/b", text="two")
    run(device, "backup", tmp_path / "b.zip")
    device.request("fs_remove", path="/flash/data/a")
    device.request("fs_remove", path="/flash/data/b")

    def pull(link, message):
        if message.get("op") == "write" and message["path"] == "/flash/data/b":
            monkeypatch.setattr(restarting, "TIMEOUT_S", 0)
            raise LinkError("Lost the device.")

    with watching(pull):
        said = run(device, "restore", tmp_path / "b.zip", "--yes", status=1)
    monkeypatch.undo()
    assert "cut off" in said and "Run the same command again" in said
    screen.wait_for_text("Restoring a backup")
    assert not screen.findings()
    device.wait_for(lambda: device.simulator.boots == 3)
    device.simulator.wait_until_ready()
    assert is_normal(device)
    screen.wait_for_text("A restore was cut off")
    assert "yet to write" in run(device, "backup", tmp_path / "c.zip", status=1)

    run(device, "restore", tmp_path / "b.zip", "--yes")
    now = stored(device)
    assert (now["/flash/data/a"], now["/flash/data/b"]) == (b"one", b"two")
    assert "/flash/system/restoring" not in now


def test_the_commands_reach_no_secret_and_write_only_in_a_restore(device):
    for path in (
        "/flash/system/settings.json",
        "/flash//system/settings.json",
        "/flash/notes/../system/settings.json",
        "/flash/system/apps/../settings.json",
        "/sdcard/holiday/a.jpg",
        "system/settings.json",
    ):
        assert device.request("backup", op="read", path=path)["err"] == "forbidden"
        assert device.request("backup", op="digest", paths=[path])["err"] == "forbidden"
    assert device.request("restore", op="remove", path="/flash/a")["err"] == "not_restoring"
