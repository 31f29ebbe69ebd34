"""Stands in for the device's LVGL binding. Each name is fetched from the display process once."""

from typing import Any

from boards.sim import lvgl_link as _link
from boards.sim import lvgl_proxies as _proxies

LvReferenceError = _link.LvReferenceError


def snapshot_take_to_draw_buf(widget: Any, color_format: int, draw_buf: Any) -> Any:
    """Only to a canvas's, which on the device is Python's own bytearray."""
    result = _proxies.module_member("snapshot_take_to_draw_buf")(widget, color_format, draw_buf)
    draw_buf._canvas.read_back()
    return result


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    value = globals()[name] = _proxies.module_member(name)
    return value
