"""Calls from Python into LVGL. Each costs the device far more than it does this computer."""

import time

from tests.bench.bench_chat import MARKDOWN, wait_until_still
from tests.bench.bench_rest import SETTLE_S
from tests.harness.inside import probed
from tests.harness.model_server import say
from tests.harness.screen import HOME_BAR, Screen


async def take_count(parts):
    """The calls since it last ran, apart from those that run LVGL's timers."""
    from boards.sim.lvgl_link import PANEL, SERVER
    from boards.sim.lvgl_proxies import link

    if not hasattr(link, "count"):
        send = link._send

        def counting(kind, value):
            for target, name, _, _ in link._batch:
                is_pump = name in ("timer_handler", "tick_inc")
                link.count += target not in (PANEL, SERVER) and not is_pump
            send(kind, value)

        link.count, link._send = 0, counting
    link.call(SERVER, "count_handles", ())  # Sends what is queued.
    count, link.count = link.count, 0
    return count


def test_calls_per_interaction(built, tmp_path, model, figure):
    with probed(built, tmp_path, take_count) as device:
        screen = Screen(device)

        def count(name, action, *arguments):
            wait_until_still(device.simulator.frame)
            device.request("probe")
            action(*arguments)
            wait_until_still(device.simulator.frame)
            figure("LVGL calls: " + name, device.request("probe")["result"])

        def tap(name, target):
            """Finding the widget takes calls that a finger would not."""
            found = screen.find(target)
            count(name, screen.tap_at, found["x"] + found["w"] // 2, found["y"] + found["h"] // 2)

        device.configure_model(model.url)
        model.script(say("Hello."), say(MARKDOWN * 12, piece_chars=4))
        screen.wait_for_app("chat")
        time.sleep(SETTLE_S)
        count("a second at rest", time.sleep, 1)
        count("go to the launcher", screen.tap_at, *HOME_BAR)
        tap("open Settings", "Settings")
        screen.home()
        tap("open an empty chat", "Chat")
        tap("raise the keyboard", "Message")
        tap("press a key", "space")
        count("a turn with a one-word reply", device.ask, "Hello")
        count("a turn with 1 KB of Markdown", device.ask, "Write")
