"""Web search's row in AI services."""

from typing import TYPE_CHECKING

from firmware.features.web import providers
from firmware.features.web.declared import PROVIDER
from ui import icons, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts, body: lv.obj) -> None:
    name = parts.settings[PROVIDER]
    detail = providers.PROVIDERS[name][0] if name else "Off"
    if name and not providers.is_ready(parts.settings):
        detail += ": enter its key again"
    opener = page.opener(page.shell.build, "firmware.features.web.pages.search")
    widgets.list_row(body, "Web search", opener, detail, icons.SEARCH)
