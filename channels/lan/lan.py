"""The device's place on the local network. Nothing listens until something needs it."""

from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from channels.lan.server import Server
    from channels.lan.site import Site
    from channels.people import People
    from system.net.sockets import Sockets
    from system.wifi import Wifi
    from tools_registry.commands import Commands

PORT = 80


class Lan:
    """The one server that every site shares, and what features add to its pages."""

    def __init__(
        self,
        listen_at: Callable[[int], tuple[str, int]],
        sockets: Sockets,
        people: People,
        wifi: Wifi,
        commands: Commands,
    ) -> None:
        self.tabs: dict[str, str] = {}
        self.forms: list[str] = []
        self._sites: list[Site] = []
        self._listen_at = listen_at
        self._sockets = sockets
        self._people = people
        self._wifi = wifi
        self._commands = commands
        self._server: Server | None = None
        self._holders = 0

    @property
    def url(self) -> str | None:
        """None while nothing listens, or Wi-Fi is down."""
        if not (self._server and self._server.is_listening and self._wifi.ip):
            return None
        port = self._server.address[1]
        return "http://" + self._wifi.ip + ("" if port == PORT else f":{port}")

    def add(self, site: Site) -> None:
        """Serves it whenever the server is up."""
        self._sites.append(site)

    def add_tab(self, name: str, module: str) -> None:
        """A tab of the Web UI: static/NAME.js, and a module whose `add_routes` fills /api/NAME."""
        self.tabs[name] = module

    def add_form(self, module: str) -> None:
        """The module's `FORMS` are settings that a browser may be let fill in."""
        self.forms.append(module)

    async def serve(self, *sites: Site, on_ready: Callable[[], object] = lambda: None) -> None:
        """Keeps the server up, with these sites on it, until cancelled."""
        from channels.lan.server import Server

        server = self._server = self._server or Server(
            self._listen_at(PORT), self._sites, self._sockets, self._people, self._commands
        )
        self._holders += 1
        self._sites.extend(sites)
        try:
            await server.listen()
            on_ready()
            await server.closed.wait()
        finally:
            for site in sites:
                self._sites.remove(site)
            self._holders -= 1
            if not self._holders:
                self._server = None
                server.close()
