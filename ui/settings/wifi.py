"""The Wi-Fi page: the networks in range, and the form that joins one."""

from typing import TYPE_CHECKING, Callable

import lvgl as lv

from system import keys
from system.events import WIFI
from ui import icons, theme, widgets
from ui.field import TextField
from ui.settings.store import save

if TYPE_CHECKING:
    from system.wifi import Wifi
    from ui.page import Page
    from ui.parts import ScreenParts

STRONG_DBM = -60
FAIR_DBM = -72

FOLLOWS = (WIFI,)


def summary(parts: ScreenParts) -> str:
    return _state(parts.wifi)


def _state(wifi: Wifi) -> str:
    if wifi.state == "online":
        return "Connected to " + wifi.ssid
    if wifi.state == "connecting":
        return f"Joining {wifi.ssid}…"
    return wifi.reason or "Not connected"


def build(page: "Page", parts: ScreenParts, on_joined: Callable[[], object] = lambda: None) -> None:
    body = page.layout("Wi-Fi")
    _follow_state(page, widgets.paragraph(widgets.card(body), ""), parts.wifi)
    widgets.caption(body, "Networks")
    networks = widgets.stack(body)
    is_scanning = False

    def join(ssid: str, is_secure: bool) -> None:
        page.push(_join, parts, ssid, is_secure, on_joined)

    def add_row(ssid: str, rssi: int, secure: bool) -> None:
        weaker = icons.WIFI_FAIR if rssi >= FAIR_DBM else icons.WIFI_WEAK
        icon = icons.WIFI if rssi >= STRONG_DBM else weaker
        mark = icons.LOCK if secure else ""
        widgets.list_row(networks, ssid, lambda: join(ssid, secure), icon=icon, mark=mark)

    async def scan() -> None:
        nonlocal is_scanning
        if is_scanning:
            return
        is_scanning = True
        networks.clean()
        waiting = widgets.row(networks, pad_all=theme.SPACE_LARGE, pad_gap=theme.SPACE_6)
        widgets.spinner(waiting)
        widgets.label(waiting, "Looking for networks…", "body", theme.MUTED)
        found = await parts.wifi.scan()
        is_scanning = False
        networks.clean()
        for network in found:
            add_row(network["ssid"], network["rssi"], network["secure"])
        if not found:
            widgets.caption(networks, "None found. This device sees only 2.4 GHz networks.")
        widgets.list_row(networks, "Other network", lambda: join("", True), icon=icons.PLUS)

    widgets.icon_button(page.header, icons.REFRESH, lambda: page.spawn(scan))
    page.spawn(scan)


def _follow_state(page: "Page", label: lv.obj, wifi: "Wifi") -> None:
    def show() -> None:
        label.set_text(_state(wifi))
        color = {"online": theme.SUCCESS, "failed": theme.DANGER}.get(wifi.state, theme.MUTED)
        widgets.set_color(label, color)

    show()
    page.after((WIFI,), show)


def _join(
    page: "Page", parts: ScreenParts, ssid: str, is_secure: bool, on_joined: Callable[[], object]
) -> None:
    body = page.layout(ssid or "Other network")
    settings, wifi = parts.settings, parts.wifi
    earlier = {each.key: settings[each] for each in (keys.WIFI_SSID, keys.WIFI_PASSWORD)}
    tried: dict[str, str] = {}

    def attempt() -> None:
        network = name.text if name else ssid
        if not network:
            page.complain("Type the network's name.")
            return
        page.shell.keyboard.hide()
        tried.update(wifi_ssid=network, wifi_password=password.text if password else "")
        if save(page, settings, **tried):
            wifi.retry()
            widgets.show(state)
            finish_if_online()

    def finish_if_online() -> None:
        if tried and wifi.state == "online":
            page.close()
            on_joined()

    def go_back_to_earlier() -> None:
        """A mistyped password must not cost the network that worked."""
        is_stored = tried and all(settings.get(key) == tried[key] for key in tried)
        if is_stored and wifi.state == "failed" and earlier["wifi_ssid"]:
            save(page, settings, **earlier)

    name = password = None
    if not ssid:
        widgets.caption(body, "Name")
        name = TextField(page, body, "Network name", max_chars=32, enter="Join", on_enter=attempt)
    if is_secure:
        widgets.caption(body, "Password")
        password = TextField(
            page, body, "Password", max_chars=64, is_secret=True, enter="Join", on_enter=attempt
        )
    state = widgets.paragraph(body, "", pad_all=theme.SPACE_2)
    widgets.show(state, False)
    _follow_state(page, state, wifi)
    widgets.button(page.footer(), "Join", attempt)
    page.after((WIFI,), finish_if_online)
    page.on_close(go_back_to_earlier)
    if page.field:
        page.focus(page.field)
    else:
        attempt()
