"""The `claw` API, as the model reads it."""

from collections import OrderedDict
from typing import TYPE_CHECKING

from ui import icons

if TYPE_CHECKING:
    from apps.runtime.service import Service

_APP = """An app is one MicroPython file:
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
Unlike Python: floats have 7 digits; a dict loses its order, so use a list of pairs; no [*a] or \
{**d}; methods of str take no keywords.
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
image(source, palette=None, scale=8)  an icon's name, or rows of characters with {character: colour}
chart(values=(), kind="line"|"bar", min=None, max=None)  up to 200 numbers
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
every(ms, fn), after(ms, fn) -> timer; cancel(timer)  16 timers
"""

_SERVICES = """claw.state.get(key, default=None) set(key, value) delete(key) keys()  JSON values, \
4 KB, kept between runs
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
stop()
"""
_MICROPHONE = """claw.microphone, with the permission microphone, while the app is on screen.
level() -> 0 to 100  the latest peak; the microphone stays on until stop(), or 5 s without a call
stop()
"""
_HARDWARE = {"camera": _CAMERA, "imu": _IMU, "audio": _AUDIO, "microphone": _MICROPHONE}


def topics(services: dict[str, Service]) -> dict[str, str]:
    """Each is well under the size of one tool result."""
    names = sorted(name.lower() for name in dir(icons) if name.isupper())
    texts = OrderedDict([("app", _APP), ("ui", _UI), ("services", _SERVICES)])
    texts["icons"] = f"Icons: {' '.join(names)}\n"
    for name in sorted(services):
        if text := services[name].reference or _HARDWARE.get(name):
            texts[name] = text
    return texts
