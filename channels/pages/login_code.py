"""The number that a chat service shows on the owner's phone, to finish its login."""

from typing import TYPE_CHECKING

from system.setting import SettingError
from ui import theme, widgets
from ui.field import TextField

if TYPE_CHECKING:
    from channels.link import Link
    from ui.page import Page


def build(page: Page, link: Link) -> None:
    def send() -> None:
        try:
            link.give_code(field.text)
        except SettingError as error:
            field.refuse(str(error))
        else:
            page.close()

    body = page.layout(link.kind.title)
    widgets.paragraph(body, link.detail, "body", theme.MUTED)
    field = TextField(page, body, "The number", max_chars=20, enter="Send", on_enter=send)
    widgets.button(page.footer(), "Send", send, flex_grow=1)
    page.focus(field)
