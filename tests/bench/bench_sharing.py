"""What the examples cost, and an install in a Tab5's time."""

import random

from tabclaw import packing, transfer
from tabclaw.generate import examples
from tests.bench.bench_device_time import centre_of, model, slow_down  # noqa: F401
from tests.bench.paced import busy_ms
from tests.harness.folders import put
from tests.harness.packages import tides


def test_the_examples_in_the_image(tmp_path, figure):
    examples.write(tmp_path)
    written = {}
    exec((tmp_path / "example_apps.py").read_text(), written)
    figure("The example apps in the image", len(written["PACKED"]), "bytes")


def test_an_install(device, slow_down):  # noqa: F811
    game = packing.read_app(packing.EXAMPLES / "game2048.py").files["main.py"]
    files = tides() | {f"part{n}.py": game for n in range(4)}
    files["song.wav"] = random.Random(1).randbytes(100_000 - sum(map(len, files.values())))
    transfer.write(device.link, "/flash/a.tabapp", packing.App("tides", files).package())
    paced = slow_down()
    with paced.recording() as turns:
        shown = paced.device.request("app_install", path="/flash/a.tabapp")
    paced.report("Reviewing an app of 8 files and 100 KB", busy_ms(turns), "ms of CPU", turns)
    with paced.recording() as more:
        fields = {"path": "/flash/a.tabapp", "accept": shown["sha256"], "allow": True}
        assert paced.device.request("app_install", **fields)["installed"]
    paced.report("Installing it", busy_ms(more), "ms of CPU", more)
    paced.report_stall("an install", turns + more)
    with paced.recording() as update:
        assert paced.device.request("app_install", **fields)["installed"]
    paced.report_stall("an update", update)


def test_opening_the_largest_app(device, slow_down):  # noqa: F811
    pictures = {f"{n}.bin": random.Random(n).randbytes(60_000) for n in range(8)}
    main = "import claw\nprint(claw.ui.label('Hello') and 'Opened')"
    put(device, "/flash/apps/album", pictures | {"main.py": main})
    paced = slow_down()
    paced.screen.home()
    point = centre_of(paced.screen, "Album")
    with paced.recording() as turns:
        paced.screen.tap_at(*point)
        paced.device.wait_for(
            lambda: "Opened" in paced.device.request("app_logs").get("output", "")
        )
    paced.report_stall("opening an app of 480 KB", turns)


def test_the_settings_of_the_largest_app(device, slow_down):  # noqa: F811
    pictures = {f"{n}.bin": random.Random(n).randbytes(60_000) for n in range(8)}
    put(device, "/flash/apps/album", pictures | {"main.py": "# permissions: card\n"})
    device.request("app_permissions", name="album", grant="card")
    paced = slow_down()
    paced.screen.open("Settings")
    paced.screen.tap("Autonomy")
    point = centre_of(paced.screen, "Permissions")
    with paced.recording() as turns:
        paced.screen.tap_at(*point)
        paced.screen.find("Album")
    paced.report_stall("Permissions, with an app of 480 KB", turns)
