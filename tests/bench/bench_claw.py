"""An app's heaviest calls, and a game's pace, in a Tab5's time."""

import json

from PIL import Image

from tabclaw import installing, packing
from tabclaw.paths import EXAMPLES
from tabclaw.sim.trace import FRAME
from tests.bench.bench_device_time import centre_of, model, slow_down  # noqa: F401
from tests.bench.paced import elapsed_ms
from tests.harness.folders import put
from tests.harness.media import jpeg

HEAVY = """
import claw
from claw import ui
day = [[(n * k) % 997 / 10 for n in range(1440)] for k in (1, 7)]
times = [1798675200 + 60 * n for n in range(1440)]
rows = [[n, "x" * 40] for n in range(1300)]
chart = ui.chart()
def add(text, action):
    ui.button(text, on_tap=lambda: (action(), print(text + " done")))
add("A day of two series", lambda: ui.plot(chart, day, times))
add("64 KB of state", lambda: claw.state.set("rows", rows))
add("A file of 64 KB", lambda: claw.files.write("a", "x" * 65536))
add("A photo behind", lambda: ui.background("photo.jpg"))
"""


def test_a_move_in_blocks(device, slow_down):  # noqa: F811
    installing.push(device.link, packing.read_app(EXAMPLES / "blocks"), True)
    game = {"rows": ["." * 10] * 12 + ["LLZZSSJJT."] * 8, "queue": "TI"}
    state = json.dumps({"version": 1, "values": {"game": game}})
    device.request("fs_write", path="/flash/system/apps/blocks.state.json", text=state)
    paced = slow_down()
    paced.device.request("app_run", name="blocks")
    left = centre_of(paced.screen, "Left")
    paced.screen.tap("Play")
    with paced.recording(most_ms=300) as turns:
        paced.screen.touch("down", *left)
    first = next(n for n, turn in enumerate(turns) if turn.calls_of(":touch_inject"))
    moved = next(n for n in range(first, len(turns)) if turns[n].calls_of("canvas.py:_redraw"))
    drawn = next(n for n in range(moved, len(turns)) if turns[n].calls_of(FRAME))
    took = turns[first : drawn + 1]
    paced.report(
        "Press to frame in Blocks, 72 cells lying", elapsed_ms(took), "ms", took, at_most=100
    )


def test_the_heaviest_calls(device, slow_down):  # noqa: F811
    photo = jpeg(Image.effect_mandelbrot((720, 1280), (-2, -1, 1, 1), 50).convert("RGB"))
    put(device, "/flash/apps/heavy", {"main.py": HEAVY, "photo.jpg": photo})
    paced = slow_down()
    paced.device.request("app_run", name="heavy")
    for name in ("A day of two series", "64 KB of state", "A file of 64 KB", "A photo behind"):
        point = centre_of(paced.screen, name)
        with paced.recording() as turns:
            paced.screen.tap_at(*point)
            paced.device.wait_for(
                lambda name=name: name + " done" in paced.device.request("app_logs")["output"]
            )
        paced.report_stall("an app's call: " + name.lower(), turns)
