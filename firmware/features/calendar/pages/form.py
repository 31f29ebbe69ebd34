"""The form for a new calendar."""

from typing import TYPE_CHECKING

from firmware.features.calendar import Opener, address
from firmware.features.calendar.calendars import MAX_NAME_CHARS
from system.errors import Failure, explain
from ui import widgets
from ui.field import TextField

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page


def build(page: Page, parts: Parts) -> None:
    body, calendars = page.layout("New calendar"), parts.feature(Opener).open()
    is_busy = False

    def field(caption: str, hint: str, chars: int, hides: bool = False) -> TextField:
        widgets.caption(body, caption)
        return TextField(page, body, hint, max_chars=chars, is_secret=hides)

    async def add() -> None:
        nonlocal is_busy
        is_busy = True
        label.set_text("Reading it…")
        is_taken = calendars.find(name.text)
        try:
            if is_taken:
                raise Failure("bad_value", "There is a calendar of that name already.")
            await calendars.add(name.text, address.checked(url.text, user.text, password.text))
        except (Failure, OSError) as error:
            (url if name.text.strip() and not is_taken else name).refuse(explain(error).message)
            label.set_text("Add")
            is_busy = False
        else:
            page.close()

    name = field("Name", "Family", MAX_NAME_CHARS)
    url = field("Its iCal address, or an .ics file", "https://", address.MAX_CHARS, hides=True)
    user = field("User name, if it needs one", "", address.MAX_LOGIN_CHARS)
    password = field("Password", "", address.MAX_LOGIN_CHARS, hides=True)
    label = widgets.button(page.footer(), "Add", lambda: is_busy or page.spawn(add)).get_child(0)
