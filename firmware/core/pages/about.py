"""The About page in Settings."""

import gc
import sys
from typing import TYPE_CHECKING

import lvgl as lv

from system import files
from system.version import VERSION
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts) -> None:
    body = page.layout("About")
    emblem = widgets.centered(body, pad_ver=theme.SPACE_10, pad_gap=theme.SPACE_SMALL)
    widgets.badge(emblem, icons.MODEL)
    widgets.label(emblem, "tabclaw", "title")
    free_bytes = files.free_bytes("/flash")
    card = widgets.card(body, pad_gap=theme.SPACE_LARGE)
    for name, value in (
        ("Version", VERSION),
        ("Board", parts.board.name),
        ("MicroPython", "{}.{}.{}".format(*sys.implementation.version)),
        ("MAC address", parts.board.mac),
        ("IP address", parts.wifi.ip or "None"),
        ("Free storage", f"{free_bytes // 1024:,} KB"),
        ("Free memory", f"{gc.mem_free() // 1024:,} KB"),
    ):
        row = widgets.row(card)
        widgets.label(row, name, "body", theme.MUTED)
        widgets.line(row, value, flex_grow=1, text_align=lv.TEXT_ALIGN.RIGHT)
