"""Camera, by touch."""

import io

from PIL import Image

from tests.harness.media import jpeg


def press_shutter(screen):
    screen.tap("camera", index=0)  # The indicator has the same icon.


def blanks(screen):
    """How many of the gallery's tiles have no picture."""
    return sum(widget.get("icon") == "picture" for widget in screen.tree()["widgets"])


def wait_for_color(screen, point, color):
    def matches():
        found = screen.image(scale=8).getpixel((point[0] // 8, point[1] // 8))
        return all(abs(a - b) < 40 for a, b in zip(found, color))

    screen.device.wait_for(matches)


def test_the_preview_is_mirrored_and_the_photo_is_turned_as_at_the_shutter(screen, card_files):
    device, scene = screen.device, Image.new("RGB", (720, 1280), "blue")
    scene.paste("red", (0, 0, 360, 1280))
    device.hardware.camera.show(scene)
    screen.open("Camera")
    wait_for_color(screen, (200, 500), (0, 0, 255))
    writes = device.hardware.card.writes
    press_shutter(screen)
    device.wait_for(lambda: device.hardware.card.writes > writes)
    screen.wait_until_gone("Saving")
    screen.tap("mirror")
    wait_for_color(screen, (200, 500), (255, 0, 0))

    device.hardware.imu.tilt(90, 0)
    screen.find("Landscape")
    press_shutter(screen)
    screen.home()  # Neither leaving nor turning back changes the photo.
    device.hardware.imu.tilt(0, 90)
    screen.wait_until_gone("Camera on")
    assert not device.hardware.camera.sensor.is_streaming
    upright, sideways = (Image.open(io.BytesIO(data)) for data in card_files(device).values())
    assert (upright.size, sideways.size) == ((720, 1280), (1280, 720))
    assert upright.getpixel((100, 600))[0] > 200, "a photo is never mirrored"


def test_the_gallery_is_newest_first_keeps_shapes_and_turns_the_camera_off(opened, card_files):
    contents = {
        "media/IMG_20270101_090000.jpg": jpeg(Image.new("RGB", (720, 1280), "red")),
        "media/IMG_20270102_090000.jpg": jpeg(Image.new("RGB", (1280, 720), "lime")),
        "media/broken.jpg": b"\xff\xd8\xff and no more",
        "media/list.txt": b"Not a photo",
    }
    screen = opened(contents, "Camera", "gallery")
    wait_for_color(screen, (360, 320), (255, 0, 0))
    wait_for_color(screen, (130, 320), (0, 255, 0))
    for bare in ((130, 200), (264, 320)):  # Above the wide one, and beside the tall one.
        wait_for_color(screen, bare, (32, 32, 41))
    assert blanks(screen) == 1 and screen.findings() == []
    assert not screen.device.hardware.camera.sensor.is_streaming
    screen.tap_at(130, 320)
    wait_for_color(screen, (16, 640), (0, 255, 0))
    screen.tap("Next")
    wait_for_color(screen, (360, 200), (255, 0, 0))
    assert screen.findings() == []
    screen.tap("trash")
    screen.tap("Delete")
    screen.find("Gallery")
    assert "/sdcard/media/IMG_20270101_090000.jpg" not in card_files(screen.device)
    screen.tap("back")
    screen.find("Portrait")
    screen.device.wait_for(lambda: screen.device.hardware.camera.sensor.is_streaming)


def test_it_says_why_there_is_no_photo(screen):
    device = screen.device
    screen.open("Camera")
    screen.find("Portrait")
    assert device.call_tool("camera_capture")["err"].startswith("busy")
    screen.tap("Camera on")
    screen.find("Turn on")
    assert not device.hardware.camera.sensor.is_streaming
    device.hardware.card.set_in(False)
    screen.tap("Turn on")
    press_shutter(screen)
    screen.wait_for_text("The photo was not saved. There is no SD card")
    screen.find("Photos need a formatted SD card")
    assert screen.findings() == []
    device.hardware.camera.is_stalled = True
    screen.find("No picture")
    screen.find("Try again")


def test_the_largest_photos_fit_in_the_heap_beside_a_full_gallery(opened):
    photo = jpeg(Image.new("RGB", (1500, 2000), "red")).ljust(2 * 1024 * 1024, b"\0")
    contents = {
        f"media/{n:02}.jpg": photo if n < 2 else jpeg(Image.new("RGB", (9, 9))) for n in range(18)
    }
    screen = opened(contents, "Camera", "gallery", size=16 * 1024 * 1024)
    wait_for_color(screen, (360, 320), (255, 0, 0))
    screen.tap_at(130, 320)
    for step in ("Next", "Previous", "back"):
        screen.find("2.0 MB")
        screen.wait_until_gone("Opening")
        assert not screen.shows("memory")
        # The thumbnails and one page of pixels. The file itself is never in the heap.
        assert screen.device.call_tool("get_status")["result"]["heap_used"] < 5 * 1024 * 1024
        screen.tap(step)
