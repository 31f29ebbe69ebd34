"""The home screen: the time, a tile for each app, and the dock."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from ui import frames, theme, widgets, wording

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts


def build(page: Page, parts: ScreenParts) -> None:
    face = widgets.centered(page.root, pad_top=110, pad_bottom=48, pad_gap=12)
    time = widgets.label(face, "", "numerals")
    date = widgets.label(face, "", "body", theme.MUTED)
    shown = [""]

    def show_time() -> None:
        now = wording.time_of_day(parts.clock)
        if now != shown[0]:
            shown[0] = now
            time.set_text(now)
            date.set_text(wording.today(parts.clock))

    show_time()
    page.every(1000, show_time)

    grid = widgets.scroller(page.root, pad_gap=0)
    grid.set_flex_flow(lv.FLEX_FLOW.ROW_WRAP)
    dock = widgets.row(
        widgets.centered(page.root, pad_bottom=12),
        width=widgets.FIT,
        bg_color=theme.SURFACE,
        radius=56,
        pad_hor=20,
        pad_ver=12,
        pad_gap=0,
    )
    shell = page.shell

    def add_app(app: frames.App) -> None:
        holder = dock if app.place == "dock" else grid
        _tile(holder, app.title, app.icon, app.color, lambda: shell.open(app.name))

    for app in shell.apps:
        if app.place:
            add_app(app)
    shell.build_sections(page, frames.LAUNCHER, lambda *tile: _tile(grid, *tile))


def _tile(parent: lv.obj, title: str, icon: str, color: int, action: Callable[[], object]) -> None:
    look = {"flex_flow": lv.FLEX_FLOW.COLUMN, "pad_top": 16, "pad_bottom": 8, "pad_gap": 10}
    tile = widgets.touchable(parent, action, width=166, radius=44, **look)
    # Not a shared style: those are never freed, and apps choose their own colours.
    widgets.badge(tile, icon).set_style_bg_color(lv.color_hex(color), 0)
    widgets.line(tile, title, "small", text_align=lv.TEXT_ALIGN.CENTER)
