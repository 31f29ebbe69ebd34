"""The banners for an app that waits to be seen."""

from typing import TYPE_CHECKING

from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from system.net import Url
    from ui.shell import Shell

REVIEW_PAGE = "firmware.features.app_pushes.pages.pushed_app"
_ADDRESS_PAGE = "firmware.features.app_pushes.pages.from_address"


def announce_waiting(shell: Shell, names: list[str]) -> None:
    for name in names:
        announce(shell, name, "waiting")


def announce_address(shell: Shell, url: Url) -> None:
    def review() -> None:
        shell.banners.clear(_ADDRESS_PAGE)
        shell.open("settings")
        shell.push(shell.build, _ADDRESS_PAGE, str(url))

    text = f"Tap to fetch it from {url.authority}, and see what it may do."
    banner = Banner(icons.SHIELD, theme.WARNING, text, "Install an app?", review)
    shell.banners.show(_ADDRESS_PAGE, banner, needs_owner=True)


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
