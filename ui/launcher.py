"""The home screen: the time, the day at a glance, a tile for each app, and the dock."""

from typing import TYPE_CHECKING, Callable, Iterator

import lvgl as lv

from ui import frames, theme, widgets, wording
from ui.glance import Glance
from ui.tile_grid import TileGrid

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts

COLUMNS = 4
_CLOCK_PERCENT = 45  # Of the width, in landscape. It leaves the tiles their four columns.
_TIGHT = lv.STATE.USER_2  # Of a tile in landscape, where three rows only just fit.
_TILE_RADIUS = 2 * theme.RADIUS_CONTROL


def build(page: Page, parts: ScreenParts) -> None:
    face = widgets.centered(page.root, pad_all=theme.SPACE_6, pad_gap=theme.SPACE_2)
    time = widgets.label(face, "", "numerals")
    date = widgets.paragraph(face, "", "title", theme.MUTED)
    tiles = TileGrid(page, page.root)
    grid = tiles.area
    glance = Glance(page, grid, parts.clock)
    shown = ""  # Kept here, so that most seconds leave LVGL alone.

    def show_time() -> None:
        nonlocal shown
        if page.is_in_front and (now := wording.time_of_day(parts.clock)) != shown:
            shown = now
            time.set_text(now)
            date.set_text(wording.today(parts.clock))
        glance.renew()

    show_time()
    page.every(1000, show_time)
    page.on_return = show_time

    tray = {"bg_color": theme.SURFACE, "radius": _TILE_RADIUS + theme.SPACE_3, "width": widgets.FIT}
    foot = widgets.centered(page.root, pad_bottom=theme.SPACE_3)
    dock = widgets.row(foot, pad_hor=theme.SPACE_5, pad_ver=theme.SPACE_3, pad_gap=0, **tray)
    shell = page.shell
    width = (shell.portrait_size[0] - 2 * theme.SPACE_LARGE) // COLUMNS

    def add_app(app: frames.App) -> None:
        holder = dock if app.place == "dock" else grid
        _tile(holder, width, app.title, app.icon, app.color, lambda: shell.open(app.name))

    def add_tile(title: str, icon: str, color: int, action: Callable[[], object]) -> lv.obj:
        grid.invalidate()  # LVGL leaves a part of the scrollbar stale when it grows.
        tile = _tile(grid, width, title, icon, color, action)
        tile.set_state(_TIGHT, shell.is_landscape)
        return tile

    def place_dock() -> None:
        foot.move_to_index(1 if shell.is_landscape else -1)
        face.set_flex_grow(int(shell.is_landscape))
        date.set_style_text_font(theme.font("heading" if shell.is_landscape else "title"), 0)
        grid.set_style_pad_left(0 if shell.is_landscape else theme.SPACE_LARGE, 0)
        for index in range(grid.get_child_count()):
            grid.get_child(index).set_state(_TIGHT, shell.is_landscape)

    def add_cards() -> Iterator[None]:
        for module in shell.sections(frames.GLANCE):
            shell.build(page, module, glance)
            yield

    for app in shell.apps:
        if app.place:
            add_app(app)
    tiles.first_tile = grid.get_child(0)
    page.on_turn(place_dock)
    page.split(page.root, tiles.frame, _CLOCK_PERCENT)
    page.fill(add_cards())
    shell.build_sections(page, frames.LAUNCHER, add_tile)
    page.keep(lambda: grid.scroll_to_y(0, False))


def _tile(
    parent: lv.obj, width: int, title: str, icon: str, color: int, action: Callable[[], object]
) -> lv.obj:
    look = {
        "flex_flow": lv.FLEX_FLOW.COLUMN,
        "pad_top": theme.SPACE_SMALL,
        "pad_bottom": theme.SPACE_2,
        "pad_gap": theme.LABEL_GAP,
    }
    tile = widgets.touchable(parent, action, width=width, radius=_TILE_RADIUS, **look)
    widgets.styled(tile, _TIGHT, pad_top=theme.SPACE_1, pad_bottom=0)
    # Not a shared style: those are never freed, and apps choose their own colours.
    widgets.icon_tile(tile, icon).set_style_bg_color(lv.color_hex(color), 0)
    widgets.line(tile, title, "small", text_align=lv.TEXT_ALIGN.CENTER)
    return tile
