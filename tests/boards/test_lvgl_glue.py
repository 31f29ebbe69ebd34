"""The Tab5's display.py, on the nearest LVGL that there is here: the binding for CPython."""

import json
import re
import subprocess
import sys

from tabclaw.paths import FOLDERS, TREE

SCRIPT = """
import __future__, json, sys
from pathlib import Path
from types import SimpleNamespace

import lvgl as lv

from tabclaw.sim.display.fonts import FontDriver

source, fonts, font_driver = map(Path, sys.argv[1:])
frame = bytearray(b"\\xee" * 2 * 720 * 1280)

def attach(quarter_turns):
    shown = lv.display_get_default()
    shown.set_color_format(lv.COLOR_FORMAT.RGB565)
    shown.set_buffers(frame, None, len(frame), lv.DISPLAY_RENDER_MODE.DIRECT)
    shown.set_flush_cb(lambda *_: shown.flush_ready())

def colours(left, top, size):
    pixels = memoryview(frame).cast("H")
    return {pixels[720 * y + x] for y in range(top, top + size) for x in range(left, left + size)}

sys.modules["_display"] = SimpleNamespace()
sys.modules["_flush"] = SimpleNamespace(attach=attach)
sys.modules["_font"] = FontDriver(font_driver)
for file in fonts.glob("*.font"):
    sys.modules["font_files." + file.stem] = SimpleNamespace(PACKED=file.read_bytes())
module = {}
exec(compile(source.read_text(), source, "exec", __future__.annotations.compiler_flag), module)

display = module["Display"](SimpleNamespace(set_backlight=None))
display.start()
loaded = {name: display.load_font(name) for name in ("body", "chinese", "pack")}
lv.screen_active().set_style_bg_color(lv.color_hex(0xFF0000), 0)
lv.refr_now(None)
label = lv.label(lv.screen_active())
label.set_style_text_font(loaded["chinese"], 0)
label.set_style_text_color(lv.color_hex(0x0000FF), 0)
label.set_text("\\u56fd")
label.set_pos(301, 1001)
lv.refr_now(None)

def has_work_after(change):
    lv.tick_inc(100)
    lv.timer_handler()
    change()
    return display.has_work()

scroller = lv.obj(lv.screen_active())
scroller.set_pos(100, 100)
lv.obj(scroller).set_height(5000)
changes = (lambda: None, label.invalidate, lambda: scroller.scroll_to_y(500, True))
print(json.dumps({
    "has_work": [has_work_after(change) for change in changes],
    "line_height": loaded["body"].get_line_height(),
    "corners": list(colours(0, 0, 20) | colours(700, 1260, 20) | colours(260, 1001, 40)),
    "has_glyph": 0x001F in colours(301, 1001, 40),
}))
"""


def test_it_loads_frozen_fonts_and_knows_when_there_is_work(built):
    command = [sys.executable, "-c", SCRIPT, TREE / "boards/tab5/display.py"]
    command += [built.fonts, built.font_driver]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.stderr == ""
    assert json.loads(result.stdout) == {
        "has_work": [False, True, True],
        "line_height": 38,
        "corners": [0xF800],
        "has_glyph": True,
    }


def test_the_firmware_uses_nothing_that_the_tab5s_lvgl_is_built_without():
    settings = (TREE / "boards/tab5/lvgl/lv_conf.h").read_text()
    off = re.findall(r"#define LV_(?:USE|FONT|DRAW_SW_SUPPORT)_(\w+) 0", settings)
    names = "|".join(off)
    in_use = re.compile(rf"\blv\.(?:LAYOUT\.|COLOR_FORMAT\.|font_)?(?:{names})(?:\b|_)", re.I)
    assert in_use.search("lv.table(parent)") and in_use.search("lv.COLOR_FORMAT.L8")
    sources = [file for folder in FOLDERS for file in (TREE / folder).rglob("*.py")]
    assert [file for file in sources if in_use.search(file.read_text())] == []
