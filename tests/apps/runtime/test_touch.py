"""Press, release, drag and long press, with a finger on the screen."""

from tests.apps.runtime.test_ui import on_screen

LOG = """
log = ui.label("", name="log", x=0, y=900, w=664)
def told(name):
    return lambda *values: ui.set_text(log, ui.get_text(log) + " " + name + str(list(values)))
EVERY = {"on_" + name: told(name) for name in ("press", "release", "long_press", "tap")}
"""


def told(device):
    widget = device.tool("ui_inspect", action="element", target="log")["widget"]
    return widget.get("text", "").replace(", ", ",").split()


def test_a_tap_a_hold_and_a_drag_each_tell_their_own_story(apps, screen, device):
    apps.show(LOG + """
moved = [0, 0]
def drag(x, y, dx, dy):
    moved[:] = moved[0] + dx, moved[1] + dy
    ui.set_text("moved", f"at {x} {y} by {moved}")
ui.canvas(400, 400, x=100, y=100, on_drag=drag, **EVERY)
ui.label("", name="moved", x=0, y=700)
ui.on_swipe(told("swipe"))
""")  # fmt: skip
    screen.tap_at(*on_screen(110, 120))
    screen.touch("down", *on_screen(130, 140))
    screen.wait_for_text("long_press")
    screen.touch("up")
    screen.drag(on_screen(150, 150), on_screen(600, 250), steps=2)
    screen.wait_for_text("at 500 150 by [450, 100]")
    screen.wait_for_text("release[500, 150]")
    assert told(device) == [
        *("press[10,20]", "release[10,20]", "tap[10,20]"),
        *("press[30,40]", "long_press[30,40]", "release[30,40]"),
        *("press[50,50]", "release[500,150]"),
    ]


def test_a_held_button_repeats_until_it_is_let_go_whatever_takes_the_finger(apps, screen, device):
    apps.show("""
        def press():
            global timer
            timer = ui.every(20, lambda: ui.set_text("count", ui.get_text("count") + "."))
            ui.set_text("state", "Held")
        def release():
            ui.cancel(timer)
            ui.set_text("count", "")
            ui.set_text("state", "Free")
        ui.button("Fire", on_press=press, on_release=release, h=400)
        ui.label("", name="count")
        ui.label("", name="state")
        ui.on_swipe(lambda direction: ui.label("Swiped"))
    """)
    for way_off in ([], [(400, 200), (200, 200)]):
        screen.touch("down", *on_screen(600, 200))
        screen.wait_for_text("...")
        for point in way_off:
            screen.touch("move", *on_screen(*point))
        screen.touch("up")
        screen.wait_for_text("Free")
        assert not screen.shows(".")
    assert screen.shows("Swiped")


def test_an_app_that_is_behind_gets_whole_touches_and_a_bounded_queue(inside):
    async def flood(parts):
        source = b"from claw import ui\n"
        source += b"ui.canvas(on_press=print, on_release=print, on_drag=print, name='pad')"
        parts.apps.library.write("demo", source)
        run = await parts.apps.start("demo", timeout_ms=60_000)
        pad = run.surface.find("pad")
        for _ in range(500):
            pad.finger.press(0, 0)
            for x in range(20, 41):
                pad.finger.move(x, 0)
            pad.finger.lift()
        names = {handler.number: name for name, handler in pad.handlers.items()}
        return [(names[number], arguments) for number, arguments in run.inbox.events]

    events = inside(flood)
    assert len(events) <= 66
    assert [list(event) for event in events[:3]] == [
        ["on_press", [0, 0]],
        ["on_drag", [40, 0, 40, 0]],
        ["on_release", [40, 0]],
    ]
    names = [name for name, _ in events]
    assert names.count("on_press") == names.count("on_release")


def test_a_dragging_app_cannot_keep_the_user_in_it(apps, screen):
    source = "ui.canvas(720, 1160, x=-28, y=-28, on_drag=print, on_long_press=print)"
    for leave in (screen.swipe_back, screen.home):
        apps.show(source)
        leave()
        screen.wait_for_app("launcher")


def test_the_agent_can_hold_and_drag(apps, device):
    apps.install(LOG + """
ui.button("Go", name="go", **EVERY)
ui.canvas(name="pad", on_drag=lambda x, y, dx, dy: ui.set_text(log, f"{x},{y}"))
try:
    ui.slider(on_drag=print)
except ValueError as error:
    print(error)
""")  # fmt: skip
    assert "its own use for the finger" in device.tool("app_start", name="demo")["output"]
    for action in ("tap", "hold"):
        device.tool("ui_inspect", action=action, target="go")
    assert told(device) == ["press[]", "release[]", "tap[]", "press[]", "long_press[]", "release[]"]
    dragged = device.tool("ui_inspect", action="drag", target="pad", x=10, y=10, dx=90, dy=-5)
    assert (dragged["handled"], dragged["changed"]) == (True, [{"widget": "log", "text": "100,5"}])
    assert not device.tool("ui_inspect", action="drag", target="go", dx=50)["handled"]


def test_a_banner_over_an_app_stands_beside_the_cameras_pill(apps, screen, device, shots):
    apps.show("ui.label('Hello')")
    device.tool("notify", text="Tea is ready")
    alone = screen.find("Alert: Tea is ready")["x"]

    def seen_together():  # The pill soon goes.
        device.call_tool("camera_capture")
        found = {each.get("text"): each for each in screen.tree()["widgets"]}
        return "Camera on" in found and found

    found = device.wait_for(seen_together)
    shots.take(screen, "banner-beside-pill")
    assert found["Alert: Tea is ready"]["x"] > found["Camera on"]["x"] + found["Camera on"]["w"]
    screen.wait_until_gone("Camera on")
    assert screen.find("Alert: Tea is ready")["x"] == alone


def test_a_banner_leaves_the_app_where_it_is(apps, screen, device):
    apps.show("""
        ui.button("First", on_tap=lambda: ui.set_text("last", "Last!"))
        ui.column(grow=1)
        ui.button("Last", on_tap=lambda: ui.set_text("last", "Reached"), name="last")
    """)
    before = screen.find("Last")
    device.tool("notify", text="Tea is ready")
    screen.wait_for_text("Tea is ready")
    assert screen.find("Last") == before
    assert screen.find("close")["y"] < 64
    screen.tap_at(*on_screen(300, 1))
    screen.tap("Last!")
    screen.wait_for_text("Reached")
    screen.home()
    assert screen.find("close")["y"] > 64
