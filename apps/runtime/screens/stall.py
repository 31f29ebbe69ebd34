"""The card over an app that does not respond. It goes by itself if the app comes back."""

from typing import TYPE_CHECKING

import lvgl as lv

from apps.runtime.screens import trouble
from ui import icons, theme, widgets
from ui.overlays import SCRIM

if TYPE_CHECKING:
    from apps.parts import AppParts
    from apps.runtime.run import Run
    from ui.page import Page


def show(page: Page, parts: AppParts, run: Run) -> lv.obj:
    """Gives what to delete. “Wait” only hides it."""
    shade = {"bg_color": SCRIM, "bg_opa": lv.OPA._80, "pad_all": theme.SPACE_12}
    scrim = widgets.centered(page.root, height=widgets.FULL, **shade)
    scrim.add_flag(lv.obj.FLAG.IGNORE_LAYOUT | lv.obj.FLAG.CLICKABLE)
    card = widgets.outlined(widgets.card(scrim, pad_all=theme.SPACE_9), theme.WARNING)
    title = parts.apps.library.info(run.name).title
    widgets.paragraph(card, icons.ALERT, "icon_large", theme.WARNING)
    widgets.paragraph(card, title + " is not responding", "heading")
    detail = "It may be stuck in a loop. The rest of the device is unharmed."
    widgets.paragraph(card, detail, "body", theme.MUTED, pad_bottom=theme.SPACE_SMALL)
    if parts.model.is_configured:
        trouble.offer_fix(card, page, parts, run.name, "stopped responding")
    buttons = widgets.row(card)
    widgets.button(buttons, "Wait", lambda: widgets.show(scrim, False), "secondary", flex_grow=1)
    widgets.button(buttons, "Stop", run.stop, "danger", flex_grow=1)
    return scrim
