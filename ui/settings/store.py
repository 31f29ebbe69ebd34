"""A page's ways to save settings. It shows why if they are refused."""

from typing import TYPE_CHECKING

import lvgl as lv

from system.errors import explain
from system.setting import SettingError
from ui import icons, widgets

if TYPE_CHECKING:
    from system.setting import Setting, Value
    from system.settings import Settings
    from ui.page import Page


def save(page: "Page", settings: "Settings", **values: object) -> bool:
    try:
        settings.update(values)
    except (SettingError, OSError) as error:
        page.complain(explain(error).message)
        return False
    page.shell.banners.clear(page)
    return True


def option(
    page: Page,
    parent: lv.obj,
    settings: Settings,
    setting: Setting[Value],
    value: Value,
    title: str,
    detail: str = "",
) -> None:
    """A row that saves `value` and closes the page."""

    def choose() -> None:
        if save(page, settings, **{setting.key: value}):
            page.close()

    mark = icons.CHECK if value == settings[setting] else ""
    widgets.list_row(parent, title, choose, detail, mark=mark)
