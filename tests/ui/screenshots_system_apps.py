"""The launcher, Files, Camera, Level, Recorder and the SD card's settings."""

import random

import pytest
from PIL import Image, ImageDraw, ImageOps

from tests.harness.media import jpeg, tone, wav
from tests.harness.screen import Screen
from tests.harness.time_travel import jump_to

SKIES = (("#3d8be0", "#e8f4ff"), ("#42275a", "#ff9a76"), ("#0b1d3a", "#3f6fb5"))
LOG = (
    "date,plant,water_ml\r\n2027-04-28,Fern,250\r\n2027-04-30,Basil,120\r\n2027-05-02,Fern,250\r\n"
)


def hills(seed, size):
    chance, (width, height) = random.Random(seed), size
    picture = ImageOps.colorize(Image.linear_gradient("L"), *SKIES[seed % 3]).resize(size)
    draw = ImageDraw.Draw(picture)
    draw.circle((chance.uniform(0.2, 0.8) * width, height / 4), 80, "#ffe9a8")
    for top, color in ((0.55, "#4f7f6a"), (0.68, "#356050"), (0.8, "#1f4038")):
        middle = chance.random() * width
        draw.ellipse((middle - width, top * height, middle + width, 2 * height), color)
    return jpeg(picture)


@pytest.fixture
def screen(boot_with_card):
    contents = {
        f"media/IMG_202704{10 + n}_1{n % 10}3000.jpg": hills(
            n, (720, 1280) if n % 4 else (1280, 720)
        )
        for n in range(11)
    }
    contents["agent/watering.csv"] = LOG.encode()
    for name, seconds in (
        ("Memo 2027-05-02 18.05.12", 47),
        ("Shopping list", 12),
        ("Song idea", 83),
    ):
        contents[f"media/recordings/{name}.wav"] = wav(tone(1) * seconds)
    device = boot_with_card(contents, 256 * 1024 * 1024)
    jump_to(device, "2027-05-03T09:41+00:00")
    return Screen(device)


@pytest.fixture
def take(screen, shots):
    def after(target, name):
        screen.find(target)
        shots.take(screen, name)
        assert screen.findings() == []

    return after


def test_files(screen, shots, take):
    screen.home()
    take("Files", "launcher")
    screen.tap("Files")
    take("Media", "files")
    screen.tap("Media")
    take("recordings", "files-folder")
    screen.tap("back")
    screen.tap("Agent")
    screen.tap("watering.csv")
    screen.wait_for_text("Basil")
    take("pencil", "files-text")
    screen.tap("pencil")
    take("Save", "files-rename")
    screen.tap("back")
    screen.tap("trash")
    take("Keep", "files-delete")
    screen.tap("Keep")
    screen.open("Files")
    screen.tap("Soul")
    take("Edit", "note")
    screen.tap("Edit")
    take("Save", "note-edit")
    screen.open("Settings")
    screen.scroll_to("SD card")
    screen.tap("SD card")
    take("agent", "sd-card")
    screen.tap("Format card")
    take("Continue", "sd-format")
    screen.tap("Continue")
    take("Erase", "sd-format-again")
    screen.tap("Erase")
    take("Done", "sd-formatted")
    screen.tap("Done")
    screen.device.hardware.card.set_in(False)
    take("No SD card", "sd-absent")
    shots.publish("launcher", "launcher")
    shots.publish("files", "files", "files-folder", "note-edit")
    shots.publish("sd-card", "sd-card", "sd-format", "sd-absent")


def test_camera(screen, shots, take):
    screen.open("Camera")
    screen.tap("mirror")
    screen.device.wait_for(lambda: screen.device.hardware.camera.sensor.frames > 15)
    take("Portrait", "viewfinder")
    screen.tap("Camera on")
    take("Turn on", "viewfinder-off")
    screen.tap("gallery")
    screen.wait_until_gone("Camera on")
    screen.device.wait_for(
        lambda: all(w.get("icon") != "picture" for w in screen.tree()["widgets"])
    )
    take("Gallery", "gallery")
    screen.tap_at(360, 320)
    screen.wait_until_gone("Opening")
    take("Next", "viewer")
    shots.publish("camera-app", "viewfinder", "gallery", "viewer")


def test_level(screen, shots, take):
    imu = screen.device.hardware.imu
    imu.tilt(7, -4)
    screen.open("Level")
    take("Steady", "level")
    screen.tap("Calibrate")
    screen.wait_for_text("Not calibrated")
    take("Calibrate", "level-refused")
    imu.tilt(1, 1)
    screen.tap("Calibrate")
    take("Calibrating. Keep it still.", "level-calibrating")
    take("Calibrated", "level-calibrated")
    shots.publish("level", "level", "level-refused", "level-calibrated")


def test_recorder(screen, shots, take):
    screen.open("Recorder")
    screen.wait_for_text("1:23")
    take("Record", "recorder")
    chance = random.Random(1)
    for _ in range(80):
        loudness = chance.random() ** 2
        samples = memoryview(tone(0.1)).cast("h")
        pcm = b"".join(int(s * loudness * 2).to_bytes(2, "little", signed=True) for s in samples)
        screen.device.hardware.audio.say(pcm)
    screen.tap("Record")
    take("0:04", "recording")
    screen.tap("Stop and save")
    screen.tap("Shopping list")
    screen.tap("play")
    take("0:03", "player")
    shots.publish("recorder", "recorder", "recording", "player")
