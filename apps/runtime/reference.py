"""The `claw` API, as the model reads it."""

from collections import OrderedDict
from typing import TYPE_CHECKING

from ui import icons

if TYPE_CHECKING:
    from apps.runtime.service import Service

_APP = """An app's main.py:
# title: Counter
# icon: star
# color: #C9571B
import claw
from claw import ui
count = ui.label(claw.state.get("n", 0), role="title", name="count")
def add():
    claw.state.set("n", claw.state.get("n", 0) + 1)
    ui.set_text(count, claw.state.get("n"))
ui.button("Add", on_tap=add, name="add")
claw.run()  # Last. Waits for events, and makes the app ready. Use ui.every, never a loop.
Modules: claw math random json re struct collections itertools functools datetime dataclasses \
typing array and more; time (time() is whole seconds, localtime() a plain tuple; ticks_ms, \
ticks_diff). An app of several files imports its own, and open() reads them. No sockets.
Unlike Python: floats have 7 digits; a dict loses its order, so use a list of pairs; \
methods of str take no keywords.
Leaving the app ends it at once, so save as you go. claw.exit() ends it.
"""

_UI = """claw.ui. The content area is ui.WIDTH x ui.HEIGHT (664 x 1104), a column with gap 16 that \
does not scroll.
Constructors return an id; a widget's name works wherever its id does. All take parent= (a row or \
column), name=, x=, y=, w=, h=, grow=, color=, bg=, radius=. x or y takes it out of the flow. \
w, h: pixels, "fill" or "fit". A colour is 0xRRGGBB or a token such as "color.primary". \
role: small body bold heading title mono numerals (huge; 6 digits fit across). Make touch targets \
at least 88 x 88.
label(text, role="body", align="left"|"center"|"right")  wraps in a column
button(text, on_tap=None, kind="primary"|"secondary"|"danger")  on_tap(); fills a column
slider(value=0, min=0, max=100, on_change=None)  on_change(value)
switch(value=False, on_change=None)
textarea(text="", placeholder="", multiline=False, on_change=None, on_submit=None)  fn(text)
list(items, on_select=None)  up to 100 strings; on_select(index)
image(source, palette=None, scale=8)  an icon's name, rows of characters with {character: colour}, \
or a JPEG's or PNG's path; background(path, dim=50)  see topic card
chart(values=(), kind="line"|"bar", min=None, max=None, times=None, labels=None, names=(), \
colors=(), unit="", axes=True)  values: up to 1500 numbers (200 bars; None is a gap), or up to 4 \
such lists; times: Unix seconds; plot(chart, values, times=None, labels=None) renews it
row(gap=16, pad=0, align="center", justify="start"), column(gap=16, pad=0, align="start", \
justify="start", scroll=False)  align: start center end; justify: also between, evenly
canvas(w, h, on_tap=None)  on_tap(x, y)
draw(canvas, ops)  replaces all its ops (400 an app); keep their order, as only changes are redrawn:
 ("rect", x, y, w, h, color[, radius]) ("circle", cx, cy, r, color) \
("line", x1, y1, x2, y2, color[, width])
 ("arc", cx, cy, r, start, end, color[, width]) degrees, clockwise from the top
 ("text", x, y, text, color[, role[, align]]) centred on x, y
set_text(w, text) get_text(w) set_value(w, value) get_value(w)  also list items and chart values
set_pos(w, x, y) set_size(w, width, height) get_box(w) -> [x, y, w, h]
set_color(w, color=None, bg=None) set_visible(w, bool) set_enabled(w, bool)
set_text_role(w, role) set_mono(w, on=True) text_width(text, role="body") theme(token)
delete(w) clear(w=None)  300 widgets an app
on_tap(w, fn)  on_swipe(fn)  fn("left"|"right"|"up"|"down")
on_press, on_release, on_long_press, on_drag (w, fn), also as keywords: like on_tap, fn() or on a \
canvas fn(x, y); always on_drag fn(x, y, dx, dy), since its last call. A drag or long press is no \
tap or swipe. To repeat while held, start every() in on_press and cancel it in on_release.
every(ms, fn), after(ms, fn) -> timer; cancel(timer)  16 timers
"""

_SERVICES = """claw.state.get(key, default=None) set(key, value) delete(key) keys()  JSON values, \
64 KB, kept between runs
claw.files.read(name) write(name, text) append(name, text) read_bytes(name) \
write_bytes(name, data) exists(name) list() delete(name)  the app's own: 32 files of 64 KB, 256 KB \
in all
The rest blocks until it is done, and needs a permission, which the user is asked for at first use \
and again after each edit. Declare them in the header ("# permissions: http:example.com, agent"). \
Call them from a handler or ui.after(10, fn), so the app is ready first, and catch OSError: it \
covers a refusal too.
claw.http.get(url, headers=None) post(url, body=None, json=None, headers=None) \
request(method, url, ...) -> {"status", "headers", "text"}  48 KB; permission http:HOST
claw.agent.ask(text) -> str  permission agent
claw.tools.call(tool, **arguments) -> dict  permission tool:NAME
A script or a scheduled run has no ui, claw.run or agent. If it defines run(args), that is called.
"""

_CAMERA = """claw.camera works only while the app is on screen, so call it from a tap handler.
request_permission() -> bool  asks the user; a yes lasts until the app ends
capture() -> {"path", "width", "height", "bytes"}  one 720 x 1280 JPEG on the SD card; no pixels
show(image, path, w=360, h=640)  puts a photo that this run took on a ui.image
A missing card or a busy camera raises OSError.
"""
_IMU = """claw.imu. x is to the right, y up the screen, z out of it. Poll it with ui.every.
read() -> {"accel": [x, y, z] in g, "gyro": [x, y, z] in degrees a second}
tilt() -> [x, y]  how far the right edge and the top edge are raised, in degrees
on_gesture(fn)  fn("shake" | "face_down" | "lift"); None stops it
"""
_AUDIO = """claw.audio. Calls return at once, and a new sound replaces the last.
tone(hz=880, ms=200) -> bool  False if the speaker is in use
melody([(hz, ms), ...]) -> bool  up to 200 notes; hz 0 is a rest
play(path, loop=False) -> bool  a 16-bit WAV: see topic card
is_playing() stop()
"""
_MICROPHONE = """claw.microphone, with the permission microphone, while the app is on screen.
level() -> 0 to 100  the latest peak; the microphone stays on until stop(), or 5 s without a call
stop()
"""
_CARD = """Pictures and sounds, for ui.image, ui.background and claw.audio.play. A path is one in \
the app's folder ("art/ship.png"), or "/sdcard/..." with the permission card. Catch OSError.
claw.card.pictures(folder="/sdcard/media") sounds(folder) -> [path]  by name, so the camera's \
newest is last. Never guess the name of the user's photo: list them, and let the user choose.
ui.image(path, w=, h=, fit="contain"|"cover")  set_value(image, path) changes it; 3 MB of pixels
ui.background(path, dim=50)  covers the app's whole screen, behind all else; None removes it. A \
canvas, row or column without bg lets it through.
"""
_HARDWARE = {"camera": _CAMERA, "imu": _IMU, "audio": _AUDIO, "microphone": _MICROPHONE}
_HARDWARE["card"] = _CARD


def topics(services: dict[str, Service]) -> dict[str, str]:
    """Each is well under the size of one tool result."""
    names = sorted(name.lower() for name in dir(icons) if name.isupper())
    texts = OrderedDict([("app", _APP), ("ui", _UI), ("services", _SERVICES)])
    texts["icons"] = f"Icons: {' '.join(names)}\n"
    for name in sorted(services):
        if text := services[name].reference or _HARDWARE.get(name):
            texts[name] = text
    return texts
