"""The banner for a pushed app."""

from typing import TYPE_CHECKING

from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from ui.shell import Shell

REVIEW_PAGE = "firmware.features.app_pushes.pages.pushed_app"


def announce_waiting(shell: Shell, names: list[str]) -> None:
    for name in names:
        announce(shell, name, "waiting")


def announce(shell: Shell, name: str, state: str) -> None:
    def review() -> None:
        shell.open("settings")
        shell.push(shell.build, REVIEW_PAGE, name)

    key = ("pushed", name)
    if state == "waiting":
        text = f"Tap to see what {name} may do."
        banner = Banner(icons.SHIELD, theme.WARNING, text, "An app was pushed", review)
        shell.banners.show(key, banner, needs_owner=True)
    elif state == "installed":
        shell.banners.show(key, Banner(icons.CHECKED, theme.SUCCESS, name, "App installed"))
    else:
        shell.banners.clear(key)
