"""The page's controls for the card, the camera, the IMU and the serial lines."""

import io

from PIL import Image
from playwright.sync_api import expect

from tabclaw.sim.page.server import served_page


def test_the_controls_move_the_hardware(device, browser):
    hardware, black = device.hardware, io.BytesIO()
    Image.new("L", (40, 30)).save(black, "PNG")
    device.subscribe()
    with served_page(device.simulator) as url, browser.new_page() as page:
        page.goto(url)
        for line in (hardware.rs485, hardware.uart):
            expect(page.get_by_text(line.path, exact=True)).to_be_visible()
        page.get_by_label("SD card in").click()
        assert device.next_event("card")["state"] == "absent"
        picture = {"name": "night.png", "mimeType": "image/png", "buffer": black.getvalue()}
        page.get_by_label("Camera's picture").set_input_files(picture)
        device.wait_for(lambda: device.request("hw_camera_diag", capture=True)["brightness"] == 0)
        page.get_by_label("Tilt upright").fill("40")
        device.wait_for(lambda: hardware.imu.tilt_degrees == (0, 40))
        page.get_by_role("button", name="Shake").click()
        while device.next_event("gesture")["name"] != "shake":
            pass  # The tilt may have counted as a lift.


def test_the_page_shows_the_pins_and_drives_inputs(device, browser):
    def value(action, pin):
        return device.tool("gpio", action=action, pin=pin)["value"]

    device.tool("gpio", action="write", pin=53, value=1)
    device.tool("gpio", action="watch", pin=2)
    with served_page(device.simulator) as url, browser.new_page() as page:
        page.goto(url)
        page.get_by_text("Pins", exact=True).click()
        expect(page.get_by_label("G53's state")).to_have_text("drives high")
        page.get_by_label("G2", exact=True).select_option("low")
        device.wait_for(lambda: value("read", 2) == 0)
        page.get_by_label("G54", exact=True).select_option("analog")
        page.get_by_label("G54's millivolts").fill("780")
        device.wait_for(lambda: value("adc", 54) == 780)
        device.power_off()
        expect(page.get_by_label("G53's state")).to_have_text("off")
