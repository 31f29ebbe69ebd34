"""Apps as people write them by habit."""

from PIL import Image

from tests.harness.folders import put
from tests.harness.media import jpeg, tone, wav
from tests.harness.packages import write_folder

MAIN = b"""
import claw, os
from collections import deque
from pathlib import Path
here = Path(__file__).resolve().parent
claw.ui.image(here / "art" / "a.jpg")
claw.ui.image(os.path.abspath("art/a.jpg"))
claw.audio.play(str(here / "a.wav"))
chart = claw.ui.chart(deque([1, 2, 3], 2), labels=(str(n) for n in range(2)))
print(claw.ui.get_value(claw.ui.list({"tea": 1}.keys())))
for path in ("/flash/apps/other/b.jpg", "/../other/b.jpg", "//sdcard/media/b.jpg"):
    try:
        claw.ui.image(path)
    except (OSError, ValueError):
        print("refused")
try:
    import gme
except ImportError as error:
    print(str(error).partition("Its own: ")[2])
"""


def test_claw_takes_paths_and_sequences_as_python_gives_them(apps):
    picture = jpeg(Image.new("RGB", (32, 32), "red"))
    put(apps.device, "/flash/apps/other", {"b.jpg": picture})
    files = {"art/a.jpg": picture, "a.wav": wav(tone(0.1)), "game/__init__.py": b""}
    put(apps.device, "/flash/apps/demo", files | {"main.py": MAIN})
    result = apps.started(apps.device.request("app_run", name="demo"))
    assert result["ok"], result
    assert result["output"].splitlines() == ["['tea']", *["refused"] * 3, "main game"]


def test_a_header_may_follow_a_docstring(apps, kit):
    for name, docstring in [("one", '"""A game."""'), ("two", "'''\nA game.\n# icon: x\n'''")]:
        apps.install("# version: 3", name, f"{docstring}\n\n# title: Go\n# version: 2\n")
    assert kit("app", "list").out == "one  2         Go\ntwo  2         Go\n"


def test_a_file_is_not_pushed_without_the_modules_beside_it(kit, tmp_path):
    files = {"main.py": b"import random\nfrom board import B\n", "board.py": b"import random\n"}
    folder = write_folder(tmp_path / "game", files | {"random.py": b""})
    assert "imports board, which would stay" in kit.failure("app", "push", folder / "main.py")
    kit("app", "push", folder / "board.py")


def test_a_revision_follows_each_way_of_changing_a_file(device):
    def revision():
        return device.tool("app_read", name="demo")["revision"]

    put(device, "/flash/apps/demo", {"main.py": b"print(open('a/n').read())", "a/n": b"1"})
    first = revision()
    put(device, "/flash/apps/demo", {"a/n": b"2"})
    assert revision() != first
    assert device.request("app_run", name="demo")["output"] == "2\n"
    device.request("fs_remove", path="/flash/apps/demo/a/n")
    put(device, "/flash/apps/demo", {"a/n": b"1"})
    assert revision() == first
