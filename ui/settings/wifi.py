"""The Wi-Fi page: the networks in range, and those that are saved."""

from typing import TYPE_CHECKING, Callable

from system import networks
from system.events import SETTINGS_CHANGED, WIFI
from ui import icons, theme, widgets

if TYPE_CHECKING:
    from system.wifi import Network, Wifi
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
    _Networks(page, parts, on_joined)


class _Networks:
    def __init__(self, page: Page, parts: ScreenParts, on_joined: Callable[[], object]) -> None:
        self._page = page
        self._parts = parts
        self._on_joined = on_joined
        self._found: list[Network] | None = None  # None during a scan.
        self._marked: object = None  # What the rows were drawn for.
        body = page.layout("Wi-Fi")
        card = widgets.card(body, pad_gap=theme.SPACE_2)
        self._state = widgets.paragraph(card, "")
        self._refusal = widgets.paragraph(card, "", "small", theme.DANGER)
        widgets.caption(body, "Networks")
        self._rows = widgets.stack(body)
        widgets.icon_button(page.header, icons.REFRESH, self._scan_again)
        page.after((WIFI, SETTINGS_CHANGED), self._follow)
        page.on_return = self._follow
        page.on_close(lambda: setattr(parts.wifi, "refusal", ""))  # The owner has seen it.
        self._follow()
        page.spawn(self._scan)

    def _scan_again(self) -> None:
        if self._found is not None:
            self._found = None
            self._draw()
            self._page.spawn(self._scan)

    async def _scan(self) -> None:
        try:
            self._found = await self._parts.wifi.scan()
        except OSError:  # No thread could be started. The owner can try again.
            self._found = []
        self._draw()

    def _follow(self) -> None:
        wifi = self._parts.wifi
        self._state.set_text(widgets.printable(_state(wifi)))
        color = {"online": theme.SUCCESS, "failed": theme.DANGER}.get(wifi.state, theme.MUTED)
        widgets.set_color(self._state, color)
        self._refusal.set_text(widgets.printable(wifi.refusal))
        widgets.show(self._refusal, wifi.refusal not in ("", wifi.reason))
        if self._marks() != self._marked:
            self._draw()

    def _marks(self) -> tuple[str, list[str]]:
        """The network that is connected, and those that are saved."""
        wifi, saved = self._parts.wifi, []
        for ssid, _ in networks.known(self._parts.settings):
            if ssid not in saved:
                saved.append(ssid)
        return wifi.ssid if wifi.state == "online" else "", saved

    def _draw(self) -> None:
        rows = self._rows
        connected, saved = self._marked = self._marks()
        rows.clean()
        if self._found is None:
            waiting = widgets.row(rows, pad_all=theme.SPACE_LARGE, pad_gap=theme.SPACE_6)
            widgets.spinner(waiting)
            widgets.label(waiting, "Looking for networks…", "body", theme.MUTED)
            return
        heard = {each["ssid"]: each for each in self._found}
        nearby = [ssid for ssid in saved if ssid in heard or ssid == connected]
        for ssid in nearby + [each["ssid"] for each in self._found if each["ssid"] not in saved]:
            detail = "Connected" if ssid == connected else "Saved" if ssid in saved else ""
            self._add_row(ssid, heard.get(ssid), detail)
        if not heard:
            widgets.caption(rows, "None found. This device sees only 2.4 GHz networks.")
        widgets.list_row(rows, "Other network", self._opener("", True), icon=icons.PLUS)
        if away := [ssid for ssid in saved if ssid not in nearby]:
            widgets.caption(rows, "Saved, and not in range")
            for ssid in away:
                widgets.list_row(rows, ssid, self._opener(ssid, True), icon=icons.WIFI_OFF)

    def _add_row(self, ssid: str, heard: Network | None, detail: str) -> None:
        """A hidden network is connected without being heard."""
        rssi, is_secure = (heard["rssi"], heard["secure"]) if heard else (0, True)
        weaker = icons.WIFI_FAIR if rssi >= FAIR_DBM else icons.WIFI_WEAK
        icon = icons.WIFI if rssi >= STRONG_DBM else weaker
        mark = icons.CHECK if detail == "Connected" else icons.LOCK if is_secure else ""
        widgets.list_row(self._rows, ssid, self._opener(ssid, is_secure), detail, icon, mark)

    def _opener(self, ssid: str, is_secure: bool) -> Callable[[], None]:
        page = self._page
        return page.opener(
            page.shell.build, "ui.settings.network", ssid, is_secure, self._on_joined
        )
