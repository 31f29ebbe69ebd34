"""A slider for a setting that is a percentage."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system.events import SETTINGS_CHANGED
from ui import theme, widgets
from ui.settings.store import save

if TYPE_CHECKING:
    from system.setting import Setting
    from system.settings import Settings
    from ui.page import Page


def slider(
    page: "Page",
    body: lv.obj,
    settings: "Settings",
    setting: Setting[int],
    icon: str,
    lowest: int,
    on_move: Callable[[int], object] = lambda value: None,
) -> lv.obj:
    key = setting.key
    card = widgets.card(body, radius=theme.RADIUS_CONTROL, pad_bottom=0, pad_gap=0)
    heading = widgets.row(card, pad_gap=theme.SPACE_6)
    widgets.label(heading, icon, "icon", theme.ACCENT)
    widgets.line(heading, key[0].upper() + key[1:], flex_grow=1)
    figure = widgets.label(heading, "", "body", theme.MUTED)
    row = widgets.row(card, height=theme.TOUCH_MIN + theme.SPACE_5, pad_hor=theme.SPACE_6)
    control = widgets.slider(row, lowest, 100, lowest)

    def moved() -> None:
        figure.set_text(f"{control.get_value()}%")
        on_move(control.get_value())

    def show_stored() -> None:
        control.set_value(settings[setting], False)
        moved()

    def lifted() -> None:  # Saved only now, to spare the flash.
        save(page, settings, **{key: control.get_value()})
        show_stored()

    widgets.on(control, lv.EVENT.VALUE_CHANGED, moved)
    widgets.on(control, lv.EVENT.RELEASED, lifted)
    page.after((SETTINGS_CHANGED,), show_stored)
    show_stored()
    return control
