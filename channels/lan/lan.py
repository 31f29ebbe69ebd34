"""The device's place on the local network. Nothing listens until something needs it."""

from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from channels.lan.certificate import Certificate
    from channels.lan.routes import HttpRequest, Routes
    from channels.lan.server import Server
    from channels.lan.site import Site
    from channels.people import People
    from system.net.sockets import Sockets
    from system.wifi import Wifi
    from tools_registry.commands import Commands

PORT = 443
PLAIN_PORT = 80
AUTHORITY_PATH = "/tabclaw.pem"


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
        self._certificate: Certificate | None = None
        self._port = PORT
        self._holders = 0

    @property
    def url(self) -> str | None:
        """None while nothing listens, or Wi-Fi is down."""
        if not (self._server and self._server.is_listening and self._wifi.ip):
            return None
        return "https://" + self._wifi.ip + ("" if self._port == PORT else f":{self._port}")

    @property
    def certificate(self) -> Certificate:
        from channels.lan.certificate import Certificate

        self._certificate = self._certificate or Certificate(lambda: self._wifi.ip)
        return self._certificate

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
        from channels.lan.site import Site

        sites += (Site(AUTHORITY_PATH, self._offer_authority, access=None),)
        address = self._listen_at(PORT)
        self._port = address[1]
        server = self._server = self._server or Server(
            self.certificate,
            lambda: self.url,
            self._sites,
            self._sockets,
            self._people,
            self._commands,
        )
        self._holders += 1
        self._sites.extend(sites)
        try:
            await server.listen(address, self._listen_at(PLAIN_PORT))
            on_ready()
            await server.closed.wait()
        finally:
            for site in sites:
                self._sites.remove(site)
            self._holders -= 1
            if not self._holders:
                self._server = None
                server.close()

    def _offer_authority(self, routes: Routes) -> None:
        @routes.route("GET " + AUTHORITY_PATH)
        async def authority(request: HttpRequest) -> object:
            return await self.certificate.authority(), {"Content-Type": "application/octet-stream"}
