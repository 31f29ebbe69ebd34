"""Work at a desk: apps that are folders, a push at each save, and folders there and back."""

import random
import signal

from tests.harness.command import Terminal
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
