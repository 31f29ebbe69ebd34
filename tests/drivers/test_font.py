"""drivers/font draws what LVGL's own reader draws from the fonts before they were packed."""

import subprocess
import sys

from tabclaw.generate import fonts

SCRIPT = """
import sys
from pathlib import Path

import lvgl as lv

from tabclaw.generate import font_reading
from tabclaw.sim.display.fonts import FontDriver

drawn, packed, library = map(Path, sys.argv[1:])
WIDTH, HEIGHT = 2600, 1800
lv.init()
driver, pixels = FontDriver(library), bytearray(2 * WIDTH * HEIGHT)
display = lv.display_create(WIDTH, HEIGHT)
display.set_color_format(lv.COLOR_FORMAT.RGB565)
display.set_buffers(pixels, None, len(pixels), lv.DISPLAY_RENDER_MODE.DIRECT)
display.set_flush_cb(lambda *_: display.flush_ready())
label = lv.label(lv.screen_active())
label.set_width(WIDTH)
label.set_style_text_decor(lv.TEXT_DECOR.UNDERLINE, 0)

def picture(font):
    label.set_style_text_font(font, 0)
    lv.refr_now(None)
    return bytes(pixels)

for file in sorted(drawn.glob("*.bin")):
    data = file.read_bytes()
    theirs = lv.binfont_create_from_buffer(data, len(data))
    ours = driver.load(packed / f"{file.stem}.font")
    letters = "".join(map(chr, font_reading.read(data).ids))
    pairs = " ".join(left + right for left in letters[:95:3] for right in letters[:340:11])
    label.set_text(f"\\t\\U0010fffd{letters} {pairs}")
    expected = picture(theirs)
    assert len(set(expected[::7])) > 2, file.stem
    print(file.stem, picture(ours) == expected)
"""


def test_every_glyph_and_its_kerning(built):
    command = [sys.executable, "-c", SCRIPT, fonts.draw(), built.fonts, built.font_driver]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.stderr == ""
    verdicts = dict(line.split() for line in result.stdout.splitlines())
    assert verdicts == {file.stem: "True" for file in built.fonts.glob("*.font")}
