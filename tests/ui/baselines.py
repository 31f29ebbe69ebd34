"""Compares a screen, pixel for pixel, with its picture in tests/ui/pictures.

A picture is pink where the screen may vary, and nothing is compared there.
"""

import os
import re
import time
from pathlib import Path

from PIL import Image, ImageChops

from tabclaw.paths import TREE
from tests.harness.device import TIMEOUT_S, wait_for
from tests.harness.time_travel import jump_to

PICTURES = Path(__file__).with_name("pictures")
FAILURES = TREE / "build" / "baselines"
RENEW = "RENEW_BASELINES=1 make test ARGS=tests/ui/test_baselines.py"
PINK = (255, 0, 254)  # RGB565 has no such colour.
TEXT_SLACK_PX = 24  # Digits differ in width.
EDGE_PX = 8
# A screen is wrong only once it has kept still for so long, and over so many looks: the seconds
# let its timers fire, and the looks show that the device had the processor meanwhile.
STILL_S, STILL_LOOKS = 5, 4


class Baselines:
    """While `minute` is set, as in "2027-05-03T09:41", the device's clock is held within it."""

    def __init__(self, screen, minute=None):
        self.screen = screen
        self.minute = minute
        self.problems = []

    def check(self, name, *varying):
        """`varying` holds boxes to paint pink. To change them, delete the picture and renew."""
        path = PICTURES / f"{name}.png"
        stored = Image.open(path).convert("RGB") if path.exists() else None
        actual = self._match_or_rest(stored, varying)
        if stored and not _difference(stored, actual).getbbox():
            return
        if os.environ.get("RENEW_BASELINES"):
            _save(_painted(actual, varying), path)
        elif stored:
            self.problems.append(_report(name, stored, actual))
        else:
            self.problems.append(f"{name}: there is no {path}")

    def text_box(self, pattern):
        """The room of the text that matches, for `check`."""

        def matching():
            widgets = self.screen.tree()["widgets"]
            return [w for w in widgets if re.fullmatch(pattern, w.get("text", ""))]

        x, y, width, height = (wait_for(matching)[-1][key] for key in "xywh")
        return x - TEXT_SLACK_PX, y, x + width + TEXT_SLACK_PX, y + height

    def edge_boxes(self):
        """The screen's rim, which pulses while the agent works."""
        width, height = self.screen.image().size
        return (
            (0, 0, width, EDGE_PX),
            (0, height - EDGE_PX, width, height),
            (0, 0, EDGE_PX, height),
            (width - EDGE_PX, 0, width, height),
        )

    def hold_clock(self):
        device = self.screen.device

        def is_within():
            return (device.request("heartbeat")["time"] or "").startswith(self.minute)

        if self.minute and not is_within():
            jump_to(device, self.minute + "+00:00")
            wait_for(is_within)

    def _match_or_rest(self, stored, varying):
        """The screen, once it is the stored one, has come to rest as another, or never will."""
        last, since, looks = None, 0, 0
        deadline = time.monotonic() + TIMEOUT_S

        def look():
            nonlocal last, since, looks
            self.hold_clock()
            self.screen.device.request("host_takeover", active=False)
            actual = self.screen.image()
            if stored and not _difference(stored, actual).getbbox():
                return actual
            steady = _painted(actual, varying)
            if steady != last:
                last, since, looks = steady, time.monotonic(), 0
            looks += 1
            now = time.monotonic()
            is_at_rest = looks >= STILL_LOOKS and now - since >= STILL_S
            return (is_at_rest or now > deadline) and actual

        return wait_for(look, 2 * TIMEOUT_S)


def _unequal(one, other):
    """A mask of the pixels that differ at all."""
    red, green, blue = ImageChops.difference(one, other).split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue).point([0] + [255] * 255)


def _difference(stored, actual):
    assert stored.size == actual.size
    compared = _unequal(stored, Image.new("RGB", stored.size, PINK))
    return ImageChops.darker(_unequal(stored, actual), compared)


def _painted(picture, boxes):
    picture = picture.copy()
    for box in boxes:
        picture.paste(PINK, box)
    return picture


def _save(picture, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    fits_a_palette = picture.getcolors(256)
    (picture.quantize(256) if fits_a_palette else picture).save(path, optimize=True)


def _report(name, stored, actual):
    """Writes the screen, and a dimmed copy with the changed pixels in red."""
    changed = _difference(stored, actual)
    marked = actual.point(lambda level: level // 3)
    marked.paste("red", mask=changed)
    paths = FAILURES / f"{name}.png", FAILURES / f"{name}.diff.png"
    for picture, path in zip((actual, marked), paths):
        _save(picture, path)
    count = changed.histogram()[255]
    return f"{name}: {count:,} pixels differ within {changed.getbbox()}\n  {paths[0]}\n  {paths[1]}"
