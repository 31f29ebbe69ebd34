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
