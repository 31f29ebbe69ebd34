"""The QR code that takes the owner's phone to a server's sign-in."""

from typing import TYPE_CHECKING

from channels.pages.fingerprint import fingerprint_card
from firmware.features.mcp_client.servers import Servers
from system.errors import Failure
from ui import icons, theme, widgets
from ui.field import TextField
from ui.halves import halves
from ui.qr import qr_code

if TYPE_CHECKING:
    from firmware.parts import Parts
    from ui.page import Page

_HOW = "Scan this with a phone on the same Wi-Fi, and sign in there. It works for ten minutes."


def build(page: Page, parts: Parts, name: str, client: tuple[str, str] = ("", "")) -> None:
    body, footer = page.layout("Sign in to " + name), page.footer()
    widgets.spinner(widgets.centered(body, pad_ver=theme.SPACE_10))

    def again(client: tuple[str, str] = client) -> None:
        page.close()
        page.shell.push(build, parts, name, client)

    def ask_for_client(why: str) -> None:
        widgets.paragraph(widgets.card(body), why, "small")
        widgets.caption(body, "Client ID")
        id = TextField(page, body, "ID", max_chars=1000)
        widgets.caption(body, "Client secret, if it has one")
        secret = TextField(page, body, "Secret", max_chars=1000, is_secret=True)
        widgets.button(footer, "Continue", lambda: again((id.text, secret.text)))

    def end(problem: str) -> None:
        body.clean()
        if problem:
            widgets.empty_state(body, icons.ALERT, "Not signed in", problem)
            widgets.button(footer, "Try again", again)
        else:
            widgets.empty_state(body, icons.CHECKED, "Signed in", f"The agent can now use {name}.")
            widgets.button(footer, "Done", page.close)

    async def run() -> None:
        try:
            sign_in = await parts.feature(Servers).sign_in(name, *client)
        except Failure as error:
            body.clean()
            (ask_for_client if error.code == "needs_client" else end)(error.message)
            return
        body.clean()
        first, second = halves(widgets.card(body))
        qr_code(widgets.centered(first), sign_in.page)
        widgets.paragraph(second, _HOW)
        widgets.paragraph(second, sign_in.page, "small", theme.MUTED)
        fingerprint_card(page, body, parts.lan)
        await sign_in.ended.wait()
        end(sign_in.problem)

    page.spawn(run)
