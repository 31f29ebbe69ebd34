"""The page in headless Chromium, and who may drive it."""

import http.client
import struct
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tabclaw.sim import frame
from tabclaw.sim.page.server import MAX_BODY_BYTES, served_page
from tests.harness.device import TIMEOUT_S, wait_for

PIXEL = "([x, y]) => [...document.querySelector('canvas').getContext('2d').getImageData(x, y, 1, 1).data]"  # noqa: E501


@pytest.fixture
def unpowered(boot):
    return boot(on=False).simulator


@pytest.fixture
def open_page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    problems = []

    def open_page(url):
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda asked: asked.url.startswith(url) or problems.append(asked.url))
        page.goto(url)
        expect(page.locator("#power")).to_be_enabled()
        return page

    yield open_page
    context.close()
    assert problems == []


def on_screen(page, x, y):
    canvas = page.locator("#screen")
    box = canvas.bounding_box()
    scale = box["width"] / int(canvas.get_attribute("width"))
    return box["x"] + x * scale, box["y"] + y * scale


def test_the_power_button_and_a_stopped_simulator(unpowered, open_page):
    with served_page(unpowered) as url:
        page = open_page(url)
        expect(page.locator("#cover")).to_have_text("The power is off")
        page.get_by_role("button", name="Power on").click()
        expect(page.locator("#log")).to_contain_text("Wi-Fi: online")
        expect(page.locator("#serial")).to_have_text(unpowered.serial.path)
        page.get_by_role("button", name="Power off").click()
        expect(page.locator("#log")).to_contain_text("Power off")
        assert not unpowered.is_on
    expect(page.locator("#state")).to_have_text("The simulator has stopped")


def test_changed_rows_progress_and_log_text_arrive_as_they_are(unpowered, open_page):
    with served_page(unpowered) as url, unpowered.frame.path.open("r+b", buffering=0) as file:
        page = open_page(url)
        file.seek(16 + 700 * frame.ROW_BYTES + 2 * 100)
        file.write(struct.pack("<3H", 0xF800, 0x07E0, 0x001F))
        file.seek(0)
        file.write(struct.pack("<IB", 1, 100))
        wait_for(lambda: page.evaluate(PIXEL, [100, 700]) == [255, 0, 0, 255])
        assert page.evaluate(PIXEL, [101, 700]) == [0, 255, 0, 255]
        assert page.evaluate(PIXEL, [102, 700]) == [0, 0, 255, 255]
        assert page.evaluate(PIXEL, [100, 701]) == [0, 0, 0, 255]

        unpowered.log.add("<b>你好</b>")
        unpowered.provisioner.show("Downloading <i>the model</i>: 40%")
        expect(page.locator("#log")).to_have_text("<b>你好</b>")
        expect(page.locator("#status")).to_have_text("Downloading <i>the model</i>: 40%")
        expect(page.locator("#progress")).to_have_attribute("value", "40")


def record_reads(part):
    """Everything that the firmware reads from `part`."""
    seen, answer = [], part.answer

    def recording(name, arguments):
        seen.append(result := answer(name, arguments))
        return result

    part.answer = recording
    return seen


def test_drags_keys_an_input_method_and_paste_reach_the_firmware(device, open_page):
    touches, keys = record_reads(device.hardware.touch), record_reads(device.hardware.keyboard)
    with served_page(device.simulator) as url:
        page = open_page(url)
        page.mouse.move(*on_screen(page, 360, 400))
        page.mouse.down()
        page.mouse.move(*on_screen(page, 360, 600), steps=5)
        page.mouse.move(*on_screen(page, 760, 600))  # Off the glass, still held.
        page.mouse.up()
        wait_for(lambda: any(touches) and touches[-1] is None)
        points = [point for point in touches if point]
        assert points[0] == pytest.approx((360, 400), abs=2)
        assert points[-1] == pytest.approx((719, 600), abs=2)

        page.keyboard.type("Hi")
        page.keyboard.press("Backspace")
        method = page.context.new_cdp_session(page)
        composing = {"text": "nihao", "selectionStart": 5, "selectionEnd": 5}
        method.send("Input.imeSetComposition", composing)
        method.send("Input.insertText", {"text": "你好"})
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.evaluate("navigator.clipboard.writeText('é\\r\\n🙂')")
        page.keyboard.press("Control+V")
        page.keyboard.press("Escape")
        wait_for(lambda: "Escape" in keys)
    typed = ["H", "i", "Backspace", "你", "好", "é", "\n", "🙂", "Escape"]
    assert [key for key in keys if key] == typed


def test_tab_goes_to_the_next_field_and_never_to_the_power_button(device, screen, open_page):
    screen.open("Settings")
    screen.scroll_to("Tool servers")
    screen.tap("Tool servers")
    screen.tap("Add server")
    screen.find("Save")
    with served_page(device.simulator) as url:
        page = open_page(url)
        for key in ("a", "Tab", "b", "Space", "Shift+Tab", "c"):
            page.keyboard.press(key)
        screen.find("ac")
        fields = [each for each in screen.tree()["widgets"] if each["type"] == "textarea"]
        assert [each.get("text") for each in fields[:2]] == ["ac", "b "]
        page.keyboard.press("F2")
        expect(page.locator("#speaker")).to_be_focused()


def test_the_wheel_scrolls_a_page_turns_a_picker_and_presses_nothing(device, screen, open_page):
    def picked():
        return [each["value"] for each in screen.tree()["widgets"] if each["type"] == "roller"]

    screen.open("Settings")
    with served_page(device.simulator) as url:
        page = open_page(url)
        page.mouse.move(*on_screen(page, 200, 400))
        wait_for(lambda: "About" in screen.texts(all=True))
        page.mouse.wheel(0, 5000)
        screen.find("About")
        page.mouse.wheel(0, -5000)
        screen.find("Wi-Fi")
        screen.open("Clock")
        screen.tap("Alarms")
        screen.tap("Add alarm")
        screen.find("Save")
        page.mouse.wheel(0, 160)
        wait_for(lambda: picked() == [9, 0])


def test_a_click_and_the_wheel_land_right_after_each_quarter_turn(device, screen, open_page):
    device.tool("settings", action="set", key="orientation", value="auto")
    with served_page(device.simulator) as url:
        page = open_page(url)
        for turns in (1, 2, 3, 0):
            screen.home()
            page.get_by_role("button", name="Turn a quarter").click()
            wait_for(lambda turns=turns: device.simulator.frame.quarter_turns == turns)
            width, height = screen.size
            expect(page.locator("#screen")).to_have_attribute("width", str(width))
            page.locator("#screen").scroll_into_view_if_needed()
            assert max(on_screen(page, width, height)) < page.viewport_size["width"]
            tile = screen.find("Settings")
            page.mouse.click(*on_screen(page, tile["x"] + tile["w"] // 2, tile["y"] - 40))
            wait_for(lambda: "About" in screen.texts(all=True))
            page.mouse.move(*on_screen(page, width - 100, height - 150))
            page.mouse.wheel(0, 5000)
            screen.find("About")


def test_only_its_own_page_is_obeyed(unpowered):
    with served_page(unpowered) as url:
        own = urlsplit(url).netloc

        def status(method, path, body=None, **headers):
            connection = http.client.HTTPConnection(own, timeout=TIMEOUT_S)
            connection.request(method, path, body, headers)
            with connection.getresponse() as response:
                return response.status

        power_on, origin = '[["power", true]]', f"http://{own}"
        assert status("POST", "/input", power_on) == 403
        for other in ("null", "http://other.test", "http://127.0.0.1:1", f"https://{own}"):
            assert status("POST", "/input", power_on, Origin=other) == 403
            assert status("GET", "/feed", Origin=other) == 403
        for host in ("other.test", "127.0.0.1.other.test", ""):
            assert status("POST", "/input", power_on, Host=host, Origin=f"http://{host}") == 403
            assert status("GET", "/feed", Host=host) == 403
        assert status("GET", "/server.py") == 404

        too_long = {"Content-Length": str(MAX_BODY_BYTES + 1)}
        assert status("POST", "/input", Origin=origin, **too_long) == 413
        assert status("POST", "/input", Origin=origin, **{"Content-Length": "-1"}) == 411
        for body in ("", "7", "[[]]", '[["power", 1]]', "[" * 100_000, b"\xff"):
            assert status("POST", "/input", body, Origin=origin) == 400
        assert unpowered.boots == 0

        assert status("POST", "/input", power_on, Origin=origin) == 204
        assert unpowered.is_on
