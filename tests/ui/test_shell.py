"""The frame around the apps."""

from tests.harness.model_server import say
from tests.harness.screen import HOME_BAR


def test_swipes_go_back_and_home_and_tap_nothing_on_the_way(screen):
    screen.open("Settings")
    screen.tap("Autonomy")
    full = screen.find("Full")
    screen.drag((30, full["y"]), (330, full["y"]))
    screen.wait_for_text("Tool servers")
    assert "Supervised" in screen.texts()
    screen.drag(HOME_BAR, (360, 900))
    assert screen.app == "launcher"


def test_the_touch_panel_itself_works(new_screen):
    screen = new_screen
    skip = screen.find("Skip for now")
    screen.device.hardware.touch.press(skip["x"], skip["y"])
    screen.device.hardware.touch.release()
    screen.wait_for_app("chat")


def test_the_edge_is_yellow_only_while_the_agent_works(chat, model):
    def is_yellow():
        red, _, blue = chat.image(scale=4).getpixel((0, 160))
        return red > blue + 30

    assert not is_yellow()
    model.script(say("Some words").held())
    request = chat.device.submit("Go")
    chat.home()
    assert is_yellow()
    model.release()
    chat.device.finish(request)
    assert not is_yellow() and chat.app == "launcher"


def test_the_status_bar_follows_wifi(screen):
    screen.find("wifi")
    screen.device.hardware.wifi.in_range = False
    screen.find("wifi_off")


def test_bad_screen_requests_are_refused(device):
    for kind, fields, named in (
        ("touch_inject", {"action": "poke"}, "action"),
        ("touch_inject", {"action": "tap", "x": 720, "y": 0}, "x"),
        ("screen_capture", {"scale": 0}, "scale"),
    ):
        assert device.request(kind, **fields)["detail"].startswith(named)
    assert device.link.capture(7).size == (103, 183)


def test_a_page_releases_its_tasks_and_listeners_and_a_fault_spares_the_shell(with_display):
    async def script():
        import asyncio

        from apps.catalog import system_apps
        from boards.sim.display import SimDisplay
        from system.events import Events
        from ui.page import Page
        from ui.shell import Shell

        events, seen = Events(), []
        shell = Shell(SimDisplay(), None, None, events, Page, None)
        shell.add_app(system_apps()[0])
        shell.push(lambda page: None)

        def build(page):
            page.on_event("first", lambda event: 1 // 0)
            page.on_event("first", lambda event: seen.append("first"))
            page.after(("second",), lambda: seen.append("second"))
            page.on_close(lambda: seen.append("closed"))
            page.every(0, lambda: seen.append("tick"))

        shell.push(build)
        shell.drawing.page_shown.set()
        while "tick" not in seen:
            await asyncio.sleep_ms(0)
        seen.clear()
        events.emit("first", {})
        shell.back()
        events.emit("second", {})
        for _ in range(10):
            await asyncio.sleep_ms(0)
        return seen

    assert with_display(script) == ["first", "closed"]


def test_every_text_font_has_accents_chinese_and_emoji(with_display):
    def script(names, text):
        import lvgl as lv

        from boards.sim.display import SimDisplay
        from ui import theme

        display = SimDisplay()
        theme.install(display)
        label = lv.label(lv.screen_active())
        lv.screen_active().set_style_bg_opa(lv.OPA.COVER, 0)

        def picture(characters):
            label.set_text(characters)
            lv.refr_now(None)
            return display.read_rows(0, 32, 2)

        missing = []
        for name in names:
            label.set_style_text_font(theme.font(name), 0)
            not_glyphs = (picture("\u0f00"), picture(" "))
            missing += [[name, each] for each in text if picture(each) in not_glyphs]
        return missing, picture("👍🏽\ufe0f!") == picture("👍!")

    names = ["small", "body", "bold", "italic", "heading", "title", "mono"]
    assert with_display(script, names, "éŁșệ€“…•○✓→≤πЖ啊毖座，。あ😀✅🥞") == [[], True]
