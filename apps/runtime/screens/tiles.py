"""The launcher's tiles for the owner's apps."""

from typing import TYPE_CHECKING, Callable

from apps.runtime.events import APPS_CHANGED
from apps.runtime.screens import emblem

if TYPE_CHECKING:
    from apps.parts import AppParts
    from ui.page import Page


def build(page: Page, parts: AppParts, add_tile: Callable[..., None]) -> None:
    def add(name: str) -> None:
        app = parts.apps.library.info(name)
        add_tile(app.title, emblem.icon(app), app.color, lambda: page.shell.open("app", name))

    for name in parts.apps.library.names():
        add(name)
    page.after((APPS_CHANGED,), lambda: page.shell.home() if page.is_in_front else None)
