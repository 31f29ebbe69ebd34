"""Work at a desk: apps that are folders, a push at each save, and folders there and back."""

import random
import signal

from PIL import Image

from tests.harness.command import Terminal
from tests.harness.media import jpeg
from tests.harness.packages import granted, stored, tides, write_folder

DESK = {
    ".git/config": b"",
    ".env": b"KEY=1",
    "__pycache__/table.pyc": b"",
    "test_tides.py": b"import pytest",
    "table.py~": b"",
    "tides.tabapp": b"",
}


def test_a_folder_is_run_listed_pulled_and_removed(screen, kit, tmp_path):
    device, files = screen.device, tides()
    windows = {"table.py": b"\xef\xbb\xbf" + files["table.py"].replace(b"\n", b"\r\n")}
    folder = write_folder(tmp_path / "tides", files | DESK | windows)
    assert kit("app", "list").out == "The device has no apps.\n"
    kit("app", "run", "tides")
    screen.wait_for_text("High at noon")
    assert (stored(device, "/flash/apps/tides"), granted(device)) == (files, [])
    assert kit("app", "list").out == "tides  1.0       Tide table (running)\n"

    (folder / "table.py").write_text("a = 1\nb = = 2\n")
    assert "table.py: SyntaxError" in kit.failure("app", "push", folder)
    assert "table.py of tides: invalid syntax (line 2)" in kit.failure("app", "pack", folder)
    assert "differs" in kit.failure("app", "pull", "tides")
    kit("app", "pull", "tides", "--force")
    assert (folder / "table.py").read_bytes() == files["table.py"]

    (folder / "song.wav").write_bytes(bytes(600_000))
    assert "largest file is" in kit.failure("app", "pack", folder)
    assert "has no main.py" in kit.failure("app", "push", folder / "data")
    assert "app install tides.tabapp" in kit.failure("app", "run", "tides.tabapp")
    assert kit.json("app", "rm", "tides/") == {"deleted": "tides"}
    assert stored(device) == {} and "no app named tides" in kit.failure("app", "rm", "tides")


def test_watch_pushes_each_change_and_outlasts_mistakes_and_a_busy_port(device, tmp_path):
    files = {"main.py": b"import words\nprint(words.SAID)\n", "words.py": b"SAID = 'first words'"}
    folder = write_folder(tmp_path / "echo", files)
    with Terminal("tabclaw", "app", "push", folder, "--watch", "--port", device.port) as watch:
        watch.wait_for("Waiting for the device")
        with device.port_released():
            watch.wait_for("first words")
            for source, said in [
                ("SAID = = 1", "words.py: SyntaxError"),
                ("SAID = 1 // 0", "ZeroDivisionError"),
                ("SAID = 'other words'", "other words"),
            ]:
                (folder / "words.py").write_text(source)
                watch.wait_for(said)
            watch.process.send_signal(signal.SIGINT)
            assert watch.status() == 130


def test_watch_pushes_over_wifi_too(screen, kit, tmp_path):
    folder = write_folder(tmp_path / "tides", tides())
    kit("app", "pair")
    with Terminal("tabclaw", "app", "push", folder, "--watch", "--lan") as watch:
        watch.wait_for("It waits for you")
        screen.tap("An app was pushed")
        screen.tap("Install")
        screen.wait_for_text("App installed")
        screen.open("Tide table")
        screen.wait_for_text("High at noon")
        (folder / "table.py").write_text("a = = 1")
        watch.wait_for("table.py: SyntaxError")
        (folder / "table.py").write_text("1 // 0")
        screen.wait_for_text("ZeroDivisionError")
        (folder / "table.py").write_text("def today(): return 'Low at six'")
        screen.wait_for_text("Low at six")


def test_folders_go_to_the_flash_and_the_card_and_back(device, kit, tmp_path):
    files = {"a.txt": b"one", "empty": b"", "deep/é 你好/b.bin": random.Random(1).randbytes(9000)}
    write_folder(tmp_path / "data", files | {".DS_Store": b"x"})
    for place in ("/flash/", "/sdcard/agent/", "/sdcard/media"):
        there, back = place.rstrip("/") + "/data", tmp_path / place.strip("/")
        assert kit.json("put", place, "data") == {"path": there, "size": 9003, "files": 3}
        assert kit.json("get", there, "--out", back)["files"] == 3
        found = [file for file in back.rglob("*") if file.is_file()]
        assert {file.relative_to(back).as_posix(): file.read_bytes() for file in found} == files

    assert kit("get", "/sdcard/media/data/a.txt", "--out", "-").out == "one"
    assert kit.json("get", "/sdcard", "--out", "whole")["files"] == 6
    assert "/sdcard/agent/data/a.txt" in kit("list", "/sdcard", "-r").out
    assert "only /sdcard/agent and" in kit.failure("put", "/sdcard/a.txt", "data/a.txt")
    (tmp_path / "data/what?.txt").write_text("")
    refusal = kit.failure("put", "/sdcard/agent/", "data")
    assert "what?.txt: A name cannot hold" in refusal and "3 of 4 files" in refusal
    device.hardware.card.set_in(False)
    assert "no SD card" in kit.failure("get", "/sdcard/agent/data")


def test_photos_that_the_device_cannot_show_are_named_or_shrunk(device, kit, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # It was taken upright, by a sensor that lies on its side.
    small, grain = Image.new("RGB", (64, 48), "red"), random.Random(1).randbytes(1600 * 1600 * 3)
    unfit = {
        "phone.JPG": jpeg(Image.new("RGB", (4032, 3024), "blue"), exif=exif),
        "grainy.jpg": jpeg(Image.frombytes("RGB", (1600, 1600), grain), quality=100),
        "strip.jpg": jpeg(Image.new("RGB", (5000, 100))),
        "web.jpeg": jpeg(small, progressive=True),
        "scan.jpg": jpeg(small.convert("L")),
    }
    others = {"fine.jpg": jpeg(small, exif=exif), "words.jpg": b"no picture"}
    write_folder(tmp_path / "trip", unfit | others)

    def is_shown(path):
        source = f"# permissions: card\nfrom claw import ui\nui.background('/sdcard/media/{path}')"
        device.request("fs_write", path="/flash/apps/trip.py", text=source)
        return device.request("app_run", name="trip", allow=True)["ok"]

    warning = kit.json("put", "/sdcard/media/", "trip/phone.JPG")["warning"]
    assert "over 3 megapixels" in warning and "--shrink" in warning
    assert not is_shown("phone.JPG")
    assert "warning" not in kit.json("put", "/sdcard/media/", "trip/fine.jpg")

    kit.json("put", "--shrink", "/sdcard/media/", "trip")
    kit.json("get", "/sdcard/media/trip", "--out", card := tmp_path / "back")
    assert {name: (card / name).read_bytes() for name in others} == others
    assert Image.open(card / "phone.JPG").size == (1200, 1600)
    assert (tmp_path / "trip/phone.JPG").read_bytes() == unfit["phone.JPG"]
    assert [name for name in unfit if not is_shown("trip/" + name)] == []

    (tmp_path / "cut.jpg").write_bytes(unfit["phone.JPG"][:2000])
    assert "cut.jpg cannot be shrunk" in kit.failure("put", "--shrink", "/flash/", "cut.jpg")
