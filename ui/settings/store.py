"""Saves settings for a page, which shows why if they are refused."""

from typing import TYPE_CHECKING, Any

from system.errors import explain
from system.setting import SettingError

if TYPE_CHECKING:
    from system.settings import Settings
    from ui.page import Page


def save(page: "Page", settings: "Settings", **values: Any) -> bool:
    try:
        settings.update(values)
    except (SettingError, OSError) as error:
        page.complain(explain(error).message)
        return False
    page.shell.banners.clear(page)
    return True
