"""What making an app costs: the model's tokens, and the time for which the device is held."""

import time

from tabclaw.paths import TREE
from tests.harness.app_making import push, start
from tests.harness.model_server import call, say

GAME = (TREE / "apps" / "examples" / "game2048.py").read_text()


def best_ms(action):
    times = []
    for _ in range(5):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return 1000 * min(times)


def test_prompt(device, model, figure):
    device.configure_model(model.url)
    model.script(call("load_tools", group="apps"), say("Ready"))
    device.ask("Make me a game")
    before, after = (len(request.raw) for request in model.requests)
    figure("A request grows, when the app tools load, by", after - before, "bytes")


def test_tools(device, figure):
    def timed(what, tool, **arguments):
        figure(what, best_ms(lambda: device.tool(tool, **arguments)), "ms")

    start(device, GAME)
    timed("ui_inspect check of 2048", "ui_inspect", action="check")
    timed("ui_inspect swipe of 2048", "ui_inspect", action="swipe", direction="left")
    push(device, "long", GAME * 14)
    timed("app_read outline of 50 KB", "app_read", name="long")
    timed("script_run of one line", "script_run", source="print(1)")
