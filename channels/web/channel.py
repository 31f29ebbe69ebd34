"""Serves the Web UI while the channel is on. Each part is imported at its first request."""

from typing import TYPE_CHECKING, Any, Callable

from channels.channel import Channel
from channels.lan.site import Site

if TYPE_CHECKING:
    from channels.lan.routes import Routes
    from channels.link import Link

MAX_MESSAGE_BODY_BYTES = 128 * 1024  # The agent's longest message, escaped.
MAX_UPLOAD_BYTES = 64 * 1024 * 1024


class Web(Channel):
    def __init__(self, link: Link, parts: Any) -> None:
        super().__init__(link)
        self._parts = parts

    async def run(self) -> None:
        tabs = self._parts.lan.tabs
        await self._parts.lan.serve(
            Site("/", self._routes_of("page"), access=None),
            Site("/api", self._routes_of("chat", "abilities"), "web", MAX_MESSAGE_BODY_BYTES),
            Site("/api/files", self._routes_of("storage"), "web", MAX_UPLOAD_BYTES),
            Site("/api/apps", self._routes_of("apps"), "web"),
            *[Site("/api/" + name, _routes_in(module), "web") for name, module in tabs.items()],
            on_ready=self.link.online,
        )

    def _routes_of(self, *modules: str) -> Callable[[Routes], None]:
        def add_routes(app: Routes) -> None:
            for name in modules:
                module = __import__("channels.web." + name, None, None, ("add_routes",))
                parts = self._parts
                module.add_routes(app, parts.people if name == "page" else parts)

        return add_routes


def _routes_in(module: str) -> Callable[[Routes], None]:
    return lambda routes: __import__(module, None, None, ("add_routes",)).add_routes(routes)
