"""The form for a secret: a new one, a key from a chat, or one that is replaced."""

from typing import TYPE_CHECKING, Callable

from firmware.features.secrets.offers import Offers
from system.errors import Failure
from system.secrets import MAX_NAME_CHARS, MAX_VALUE_BYTES, placeholder
from system.setting import SettingError
from ui import icons, theme, widgets
from ui.field import TextField, refuse

if TYPE_CHECKING:
    from firmware.features.secrets.offers import Offer
    from firmware.parts import Parts
    from system.secrets import SecretFacts
    from ui.page import Page


def build(
    page: Page, parts: Parts, offer: Offer | None = None, old: SecretFacts | None = None
) -> None:
    body = page.layout(old["name"] if old else "New secret")
    secrets, offers = parts.secrets, parts.feature(Offers)

    def field(
        caption: str, hint: str, chars: int, text: str = "", hides: bool = False
    ) -> TextField:
        widgets.caption(body, caption)
        return TextField(page, body, hint, text=text, max_chars=chars, is_secret=hides)

    if offer or old:
        about = f"The key from your chat: {offer.hint}." if offer else ""
        about = f"The agent and apps write it as {placeholder(old['name'])}" if old else about
        widgets.paragraph(widgets.card(body), about, "small", theme.MUTED)
    name = None if old else field("Name", "weather", MAX_NAME_CHARS)
    caption = "Enter it again to change it or its hosts" if old else "Value"
    value = None if offer else field(caption, "Key or token", MAX_VALUE_BYTES, hides=True)
    known = offer.hosts if offer else old["hosts"] if old else []
    hosts = field("Hosts that may receive it", "api.example.com", 1000, ", ".join(known))

    shown = (("name", name), ("value", value), ("hosts", hosts))
    fields = {key: each for key, each in shown if each}

    def finish(change: Callable[[], object]) -> None:
        try:
            change()
        except (Failure, OSError) as error:
            refuse(page, fields, error)
        else:
            page.close()

    def save() -> None:
        chosen = name.text.strip() if name else old["name"] if old else ""
        listed = hosts.text.replace(",", " ").split()
        if name and any(each["name"] == chosen for each in secrets.listed()):
            raise SettingError("There is a secret of that name already.", field="name")
        if value:
            secrets.set(chosen, value.text, listed)
        elif offer:
            offers.move(offer.id, chosen, listed)

    if old:
        title, text = f"Delete {old['name']}?", "Whatever uses it stops working."

        def delete() -> None:
            finish(lambda: secrets.delete(old["name"]))

        def ask() -> None:
            page.shell.dialog.confirm(title, text, "Keep", "Delete", delete)

        widgets.icon_button(page.header, icons.TRASH, ask, theme.DANGER)
    if offer:
        widgets.icon_button(
            page.header, icons.TRASH, lambda: finish(lambda: offers.dismiss(offer.id)), theme.MUTED
        )
    widgets.button(page.footer(), "Save", lambda: finish(save))
