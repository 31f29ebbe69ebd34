"""Every system app, found by asking the firmware, is opened, checked and left, over and over."""

import pytest

from tests.harness.inside import probed
from tests.harness.screen import HOME_BAR, Screen

HEAP_SLACK_BYTES = 4096
IDLE_HEAP_BYTES = 1_000_000


async def census(parts):
    import asyncio
    import gc

    import lvgl as lv

    from ui import inspection

    if not hasattr(parts, "tasks"):
        parts.tasks, create_task = [], asyncio.create_task

        def tracked(coroutine):
            task = create_task(coroutine)
            # A wait's time limit ends with its waiter, which may be older than this count.
            if "'ring'" not in repr(coroutine):
                parts.tasks.append(task)
            return task

        asyncio.create_task = tracked
    await parts.shell.filled()
    parts.tasks = [task for task in parts.tasks if not task.done()]
    timers, timer = 0, lv.timer_get_next(None)
    while timer:
        timers, timer = timers + 1, lv.timer_get_next(timer)
    held = {
        "widgets": inspection.count([lv.screen_active(), lv.layer_top(), lv.layer_sys()]),
        "timers": timers,
        "animations": lv.anim_count_running(),
        "tasks": len(parts.tasks),
        "listeners": sum(map(len, parts.events._listeners.values())),
        "in use": bool(parts.camera.owner) + bool(parts.audio.owner),
    }
    gc.collect()
    apps = [(app.name, app.title) for app in parts.shell.apps if app.place]
    return {"apps": apps, "held": held, "heap": gc.mem_alloc()}


@pytest.fixture
def screen(built, tmp_path, model):
    with probed(built, tmp_path, census) as device:
        device.configure_model(model.url)
        screen = Screen(device)
        screen.wait_for_app("chat")
        yield screen


def press(screen, x, y):
    """On the glass, so that it passes through the touch chip and its driver."""
    screen.device.hardware.touch.press(x, y)
    screen.device.hardware.touch.release()


def wait_until_loaded(screen):
    screen.device.wait_for(lambda: all(w["type"] != "spinner" for w in screen.tree()["widgets"]))


def test_every_app_opens_by_touch_has_no_finding_and_leaves_nothing(
    screen, amount, record_property
):
    def count():
        return screen.device.request("probe")["result"]

    def go_home():
        press(screen, *HOME_BAR)
        screen.wait_for_app("launcher")

    def visit_all():
        for name, title in apps:
            tile = screen.find(title)
            press(screen, tile["x"] + tile["w"] // 2, tile["y"])
            screen.wait_for_app(name)
            wait_until_loaded(screen)
            assert screen.findings() == [], title
            go_home()

    def at_rest():
        """The camera's indicator lingers, and a closed page's tasks take a moment to end."""
        found = count()
        extra = {name: n for name, n in found["held"].items() if n > untouched[name]}
        return not extra and found

    apps = count()["apps"]
    assert {"chat", "settings", "files", "camera", "level", "recorder", "clock"} <= dict(
        apps
    ).keys()
    screen.open("Settings")  # It keeps its widgets, as the launcher does.
    count()
    go_home()
    assert screen.findings() == []
    untouched = count()["held"]
    visit_all()  # Modules load, and styles are made, at their first use.
    before = screen.device.wait_for(at_rest)["heap"]
    rounds = amount(2, 50)
    for _ in range(rounds):
        visit_all()
    after = screen.device.wait_for(at_rest)["heap"]
    assert after <= before + HEAP_SLACK_BYTES
    assert after < IDLE_HEAP_BYTES
    record_property("visits to system apps", rounds * len(apps))


def test_every_page_that_settings_lists_has_no_finding(screen):
    screen.open("Settings")
    widgets = screen.tree(all=True)["widgets"]
    rows = [n for n, widget in enumerate(widgets) if widget["type"] == "button"]
    titles = [next(w["text"] for w in widgets[n:] if "text" in w) for n in rows]
    assert {"Wi-Fi", "SD card", "About"} <= set(titles)
    for title in titles:
        screen.scroll_to(title)
        screen.tap(title)
        screen.find("back")
        assert screen.findings() == [], title
        screen.tap("back")


def test_setup_has_no_finding(new_screen):
    new_screen.find("Skip for now")
    assert new_screen.findings() == []
