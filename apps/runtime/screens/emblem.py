"""An app's icon on its colour."""

from typing import TYPE_CHECKING

from apps.runtime.view import look
from ui import icons, widgets

if TYPE_CHECKING:
    import lvgl as lv

    from apps.runtime.library import AppInfo


def icon(app: AppInfo) -> str:
    return look.icon(app.icon) or icons.APP


def badge(parent: lv.obj, app: AppInfo) -> None:
    look.fill(widgets.badge(parent, icon(app)), app.color)
