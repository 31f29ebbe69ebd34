"""The named secrets, and the keys from chats that could become one."""

from typing import TYPE_CHECKING

from firmware.features.secrets.offers import Offers
from system.events import SETTINGS_CHANGED
from ui import icons, theme, widgets, wording

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

_ABOUT = "The agent and apps use a secret by its name, and only with its own hosts."
_FORM = "firmware.features.secrets.pages.form"


def summary(parts: Parts) -> str:
    count = len(parts.secrets.listed())
    return wording.count(count, "secret") if count else "None yet"


def build(page: Page, parts: Parts) -> None:
    body = page.layout("Secrets")

    def add_row(title: str, detail: str, icon: str, *arguments: object) -> None:
        widgets.list_row(
            body, title, page.opener(page.shell.build, _FORM, *arguments), detail, icon
        )

    def draw() -> None:
        body.clean()
        offers, secrets = parts.feature(Offers).waiting, parts.secrets.listed()
        if offers or secrets:
            area = body
            widgets.paragraph(body, _ABOUT, "small", theme.MUTED)
        else:
            area = widgets.empty_state(body, icons.KEY, "No secrets", _ABOUT)
        for offer in offers:
            add_row("A key from a chat", offer.hint, icons.CHAT, offer)
        for each in secrets:
            detail = ", ".join(each["hosts"]) if each["is_set"] else "Lost. Enter it again."
            add_row(each["name"], detail, icons.KEY, None, each)
        widgets.button(area, "Add secret", page.opener(page.shell.build, _FORM))

    draw()
    page.after((SETTINGS_CHANGED,), draw)
    page.on_return = draw  # An offer may have been taken, or turned down.
