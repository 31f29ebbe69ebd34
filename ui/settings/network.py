"""One Wi-Fi network: to join it, or to forget it."""

from typing import TYPE_CHECKING, Callable

from system import networks
from system.events import WIFI
from system.setting import SettingError
from ui import theme, widgets
from ui.field import SAVED_HINT, TextField

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts


def build(
    page: Page, parts: ScreenParts, ssid: str, is_secure: bool, on_joined: Callable[[], object]
) -> None:
    """Without `ssid`, it asks for the name."""
    wifi, saved = parts.wifi, networks.password_of(parts.settings, ssid)
    body, footer = page.layout(ssid or "Other network"), page.footer()
    is_joining = False

    def confirm_forgetting() -> None:
        text = f"The device will not join {ssid} again until you choose it."
        page.shell.dialog.confirm("Forget this network?", text, "Keep", "Forget", forget)

    def forget() -> None:
        wifi.forget(ssid)
        page.close()

    if saved is not None:
        widgets.button(footer, "Forget", confirm_forgetting, "secondary", flex_grow=1)
    if wifi.state == "online" and wifi.ssid == ssid:
        card = widgets.card(body, pad_gap=theme.SPACE_2)
        widgets.paragraph(card, "Connected", "heading", theme.SUCCESS)
        widgets.paragraph(card, "Address: " + wifi.ip)
        if rssi := wifi.rssi:
            widgets.paragraph(card, f"Signal: {rssi} dBm")
        return

    def attempt() -> None:
        nonlocal is_joining
        network = name.text if name else ssid
        if name and not network:
            name.refuse("Type the network's name.")
            return
        page.shell.keyboard.hide()
        page.shell.banners.clear(page)
        try:
            wifi.join(network, (password.text if password else "") or (is_secure and saved) or "")
        except SettingError as error:
            page.complain(error.message)
            return
        state.set_text(widgets.printable(f"Joining {network}…"))
        widgets.set_color(state, theme.MUTED)
        is_joining = True
        follow()

    def follow() -> None:
        nonlocal is_joining
        if not is_joining or wifi.is_trying:
            return
        is_joining = False
        if wifi.refusal:
            state.set_text(widgets.printable(wifi.refusal))
            widgets.set_color(state, theme.DANGER)
        else:
            page.close()
            on_joined()

    name = password = None
    if not ssid:
        widgets.caption(body, "Name")
        name = TextField(page, body, "Network name", max_chars=32, enter="Join", on_enter=attempt)
    if is_secure:
        widgets.caption(body, f"Password of {ssid}" if ssid else "Password, if it has one")
        hint = SAVED_HINT if saved else "Password"
        password = TextField(
            page, body, hint, max_chars=64, is_secret=True, enter="Join", on_enter=attempt
        )
    state = widgets.paragraph(body, "", pad_all=theme.SPACE_2)
    widgets.button(footer, "Join", attempt, flex_grow=1)
    page.after((WIFI,), follow)
    if saved is not None:
        state.set_text("This network is saved.")
    elif page.field:
        page.focus(page.field)
    else:
        attempt()
