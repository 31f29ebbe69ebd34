"""The camera's driver and broker, and the photos that it leaves on the card."""

import io

import pytest
from PIL import Image

from tabclaw.errors import UserError
from tests.harness.screen import Screen

RED, GREEN, BLUE, WHITE = 0xF800, 0x07E0, 0x001F, 0xFFFF


def quarters(size=(720, 1280)):
    """Red and green above, blue and white below."""
    picture = Image.new("RGB", (2, 2))
    picture.putdata([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)])
    return picture.resize(size, Image.Resampling.NEAREST)


def jpeg(picture, **options):
    content = io.BytesIO()
    picture.save(content, "JPEG", **options)
    return content.getvalue()


def corners(content):
    picture = Image.open(io.BytesIO(content))
    small = picture.resize((2, 2), Image.Resampling.NEAREST).point(lambda v: 255 * (v > 127))
    return picture.size, small.tobytes()


async def use_camera(what, *arguments):
    import asyncio
    import struct

    import machine

    from boards.sim.board import power_up
    from drivers.camera.broker import Camera
    from system.card import Card
    from system.clock import Clock
    from system.errors import HardwareError
    from system.events import Events
    from system.settings import Settings

    board, events, pixels = power_up(), Events(), bytearray(2 * 100 * 100)
    card = Card(board.get("card"), events)
    camera = Camera(board, card, Clock(machine.RTC(), Settings(events), events), events)

    def corners(width, height):
        rows = (0, width * (height - 1))
        places = [2 * (row + x) for row in rows for x in (0, width - 1)]
        # Each colour's top bit decides, since a JPEG is not exact.
        tops = [struct.unpack_from("<H", pixels, place)[0] for place in places]
        return [(t >> 15) * 0xF800 | (t >> 10 & 1) * 0x07E0 | (t >> 4 & 1) * 0x1F for t in tops]

    async def code(step):
        try:
            return await step
        except HardwareError as error:
            return error.code

    async def load(path):
        shape = await camera.load(path, pixels, 100, 100)
        return shape, corners(*shape)

    if what == "load":
        shown = []
        for number, content in enumerate(arguments):
            card.create(f"/sdcard/{number}.jpg", [bytes.fromhex(content)])
            shown.append(await code(load(f"/sdcard/{number}.jpg")))
        return shown
    if what == "views":
        views = []
        async with camera.lease("test") as lease:
            for turns in range(4):
                views.append(await load((await lease.photo(turns))["path"]))
            for mirror in (False, True):
                assert lease.preview_into(pixels, 100, 70, mirror)
                views.append(corners(100, 70))
        return views

    # Stop a capture after each number of turns of the loop, until one gets through.
    outcomes = []
    while not outcomes or not isinstance(outcomes[-1], dict):
        capture = asyncio.create_task(code(camera.capture("test")))
        await asyncio.sleep_ms(3 * len(outcomes) ** 2)
        if camera.owner:
            assert await code(camera.capture("another")) == "busy"
        camera.cancel() if what == "cancel" else capture.cancel()
        try:
            outcomes.append(await capture)
        except asyncio.CancelledError:
            outcomes.append("cancelled")
        assert camera.owner is None and not board.get("switches").is_on("camera")
    return outcomes[:-1], len(list(card.entries("/sdcard/media")))


def test_previews_and_photos_are_upright(micropython, hardware):
    hardware.camera.show(quarters())
    assert micropython(use_camera, "views", hardware=hardware) == [
        [[57, 100], [RED, GREEN, BLUE, WHITE]],
        [[100, 57], [GREEN, WHITE, RED, BLUE]],
        [[57, 100], [WHITE, BLUE, GREEN, RED]],
        [[100, 57], [BLUE, RED, WHITE, GREEN]],
        [RED, GREEN, BLUE, WHITE],
        [GREEN, RED, WHITE, BLUE],
    ]


@pytest.mark.parametrize("how", ["cancel", "task"])
def test_a_capture_stopped_at_any_point_leaves_the_camera_off(micropython, hardware, how):
    stopped, photos = micropython(use_camera, how, hardware=hardware)
    assert set(stopped) == {"cancelled"} and photos == 1


def test_other_peoples_pictures_are_shown_or_refused(micropython, hardware):
    odd, whole = quarters((75, 41)), [[75, 41], [RED, GREEN, BLUE, WHITE]]
    cases = [(jpeg(odd, subsampling=kind), whole) for kind in (0, 1, 2)]
    cases += [
        (jpeg(odd, progressive=True), "not_jpeg"),
        (jpeg(odd.convert("L")), "not_jpeg"),
        (jpeg(odd)[:700], "not_jpeg"),
        (jpeg(odd)[:30], "not_jpeg"),
        (b"", "not_jpeg"),
        (jpeg(Image.new("RGB", (4000, 1000)))[:2000], "too_large"),
    ]
    files = [content.hex() for content, _ in cases]
    assert micropython(use_camera, "load", *files, hardware=hardware) == [case[1] for case in cases]


def test_a_capture_is_saved_shown_and_audited(device, card_files):
    device.hardware.camera.show(quarters())
    photos = [device.tool("camera_capture", consent=True) for _ in range(2)]
    saved = card_files(device)
    for photo in photos:
        assert len(saved[photo["path"]]) == photo["bytes"]
        assert corners(saved[photo["path"]]) == corners(jpeg(quarters()))
    assert len(saved) == 2 and not device.hardware.switches.is_on("camera")
    entries = device.request("audit", max=2)["entries"]
    assert [(entry["tool"], entry["by"]) for entry in entries] == [
        ("camera", "device"),
        ("camera_capture", "usb"),
    ]


def test_the_indicator_shows_while_the_camera_is_on_and_a_tap_turns_it_off(device):
    screen = Screen(device)
    device.subscribe()
    device.hardware.camera.is_stalled = True  # Keeps the probe waiting, with the camera on.
    replies = []
    while "cancelled" not in replies:  # On a slow machine, the probe may give up first.
        device.link.send({"type": "hw_camera_diag", "id": 1, "capture": True})
        assert device.next_event("camera")["active"]
        screen.wait_for_text("Camera on")
        screen.tap_at(120, 36)
        reply = device.link.expect(lambda message: "id" in message and "err" in message, 60)
        replies.append(reply["err"])
        assert not device.next_event("camera")["active"] and len(replies) < 4
    assert not device.hardware.camera.sensor.is_streaming
    screen.wait_until_gone("Camera on")


def test_each_fault_has_its_own_answer(device):
    hardware = device.hardware
    found = device.request("hw_camera_diag", id=7, capture=True)
    assert (found["id"], found["ok"], found["sensor"]) == (7, True, "SC202CS")
    assert 40 < found["brightness"] < 90

    hardware.card.pull_after(3)
    assert device.call_tool("camera_capture")["err"].startswith("card_removed:")
    assert device.call_tool("camera_capture")["err"].startswith("no_card:")
    hardware.card.set_in(True)
    hardware.camera.is_stalled = True
    assert device.call_tool("camera_capture")["err"].startswith("no_frame:")
    hardware.camera.is_stalled = hardware.camera.sensor.is_fitted = False
    assert device.request("hw_camera_diag")["err"] == "unavailable"
    assert device.call_tool("camera_capture")["err"] == "unavailable: No answer from the camera."
    hardware.camera.sensor.is_fitted = True
    assert device.tool("camera_capture")["width"] == 720


def test_the_page_takes_only_a_picture(hardware):
    for content in (b"", b"text", jpeg(quarters())[:900]):
        with pytest.raises(UserError, match="not a whole JPEG"):
            hardware.camera.show_file(content)


def test_the_doctor_names_each_dead_part(device):
    def verdicts():
        checks = ("SD card", "Camera", "Speaker", "Microphone")
        return [device.request("doctor", check=check)["verdict"] for check in checks]

    hardware = device.hardware
    hardware.audio.speed = 20
    assert verdicts() == ["ok"] * 4 and hardware.audio.played
    hardware.card.set_in(False)
    for chip in (hardware.camera.sensor, hardware.audio.output, hardware.audio.input):
        chip.is_fitted = False
    assert verdicts() == ["skipped", "failed", "failed", "failed"]
