"""The page that says who signed a pushed app and what it may do, before it can run at all."""

from typing import TYPE_CHECKING

from firmware.features.app_pushes.declared import PACKAGES_CHANGED
from firmware.features.app_pushes.packages import Packages
from system.errors import Failure
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

NO_WISHES = "It asks for nothing beyond its own screen and its own saved values."


def build(page: Page, parts: Parts, name: str) -> None:
    body, packages = page.layout("Pushed app"), parts.feature(Packages)
    page.topic = ("pushed", name)
    footer = page.footer()
    page.on_event(PACKAGES_CHANGED, lambda app: page.close() if app["name"] == name else None)
    widgets.button(footer, "Discard", lambda: packages.discard(name), "secondary", flex_grow=1)
    try:
        package = packages.read(name)
    except Failure as error:
        widgets.empty_state(body, icons.ALERT, "It cannot be installed", str(error))
        return

    emblem = widgets.centered(body, pad_ver=theme.SPACE_LARGE, pad_gap=theme.SPACE_SMALL)
    widgets.badge(emblem, icons.SHIELD)
    widgets.paragraph(emblem, package.title, "title")
    widgets.paragraph(emblem, "Signed by " + package.signer, "body", theme.MUTED)
    widgets.caption(body, "Once installed, it may" if package.wishes else "Permissions")
    card = widgets.card(body)
    for wish in package.wishes or [NO_WISHES]:
        row = widgets.row(card, pad_gap=theme.SPACE_6)
        widgets.label(row, icons.KEY if package.wishes else icons.CHECK, "icon", theme.ACCENT)
        widgets.paragraph(row, wish[0].upper() + wish[1:], flex_grow=1)
    if parts.apps.library.exists(name):
        widgets.caption(body, f"It replaces the app {name}, and gets its saved values.")
    widgets.caption(body, "For anything more, it must ask you first.")

    async def install() -> None:
        try:
            await packages.accept(package)
        except Failure as error:
            page.complain(str(error))

    widgets.button(footer, "Install", lambda: page.spawn(install), flex_grow=1)
