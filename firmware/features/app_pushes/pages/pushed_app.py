"""The page that says who signed a pushed app and what it may do, before it can run at all."""

from typing import TYPE_CHECKING

from apps.runtime.screens.consent import buttons_below
from firmware.features.app_pushes.declared import PACKAGES_CHANGED
from firmware.features.app_pushes.packages import Packages
from firmware.features.app_pushes.pages import review
from system.errors import Failure
from ui import icons, widgets

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts, name: str) -> None:
    body, packages = page.layout("Pushed app"), parts.feature(Packages)
    page.topic = ("pushed", name)
    page.on_event(PACKAGES_CHANGED, lambda app: page.close() if app["name"] == name else None)

    def discard() -> None:
        packages.discard(name)

    try:
        package, issued = packages.read(name)
    except Failure as error:
        area = widgets.empty_state(body, icons.ALERT, "It cannot be installed", str(error))
        widgets.button(area, "Discard", discard, "secondary")
        return

    async def install() -> None:
        try:
            await packages.accept(package, issued)
        except Failure as error:
            page.complain(str(error))

    review.draw(body, package, packages.installer.review(package))
    buttons = buttons_below(body)
    widgets.button(buttons, "Discard", discard, "secondary", flex_grow=1)
    widgets.button(buttons, "Install", lambda: page.spawn(install), flex_grow=1)
