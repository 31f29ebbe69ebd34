"""The launcher's tiles for the owner's apps."""

from typing import TYPE_CHECKING, Callable, Iterator

from apps.runtime.events import APPS_CHANGED
from apps.runtime.screens import emblem

if TYPE_CHECKING:
    import lvgl as lv

    from apps.parts import AppParts
    from ui.page import Page


def build(page: Page, parts: AppParts, add_tile: Callable[..., lv.obj]) -> None:
    library, on_return = parts.apps.library, page.on_return
    shown: list[tuple[str, str, str, int]] = []
    tiles: list[lv.obj] = []

    def add(name: str, title: str, icon: str, color: int) -> None:
        tiles.append(add_tile(title, icon, color, lambda: page.shell.open("app", name)))
        shown.append((name, title, icon, color))

    def renew() -> Iterator[None]:
        wanted = []
        for name in library.names():
            if library.exists(name):  # It may have gone since the last step.
                app = library.info(name)
                wanted.append((name, app.title, emblem.icon(app), app.color))
                yield
        while shown != wanted[: len(shown)]:
            shown.pop()
            tiles.pop().delete()
        for look in wanted[len(shown) :]:
            add(*look)
            yield

    def come_back() -> None:
        on_return()
        page.fill(renew())  # A computer can write an app's file, of which no event tells.

    page.fill(renew())
    page.on_return = come_back
    page.after((APPS_CHANGED,), lambda: page.fill(renew()) if page.is_in_front else None)
