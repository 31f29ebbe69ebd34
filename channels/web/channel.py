"""The Web UI's channel. Each group of routes is imported at its first request."""

from typing import TYPE_CHECKING, Callable

from channels.channel import Channel
from channels.lan.site import Site

if TYPE_CHECKING:
    from channels.lan.lan import Lan
    from channels.lan.routes import Routes
    from channels.link import Link
    from system.card import Card

MAX_MESSAGE_BODY_BYTES = 128 * 1024  # The agent's longest message, escaped.
MAX_TAB_BODY_BYTES = 32 * 1024  # The longest entry of the memory, escaped.
MAX_UPLOAD_BYTES = 64 * 1024 * 1024


class Web(Channel):
    """Serves the Web UI, with the tabs that features have added, for as long as it is on."""

    def __init__(self, link: Link, lan: Lan, card: Card) -> None:
        super().__init__(link)
        self._lan = lan
        self._card = card

    async def run(self) -> None:
        tabs = self._lan.tabs
        await self._lan.serve(
            Site("/", self._add_page, access=None),
            Site("/api", self._add_api, "web", MAX_MESSAGE_BODY_BYTES),
            Site("/api/guest", self._add_guests, "web", MAX_MESSAGE_BODY_BYTES, is_for_guests=True),
            Site("/api/files", self._add_files, "web", MAX_UPLOAD_BYTES),
            *[
                Site("/api/" + name, _routes_in(module), "web", MAX_TAB_BODY_BYTES)
                for name, module in tabs.items()
            ],
            on_ready=self.link.online,
        )

    def _add_page(self, routes: Routes) -> None:
        from channels.web import page

        page.add_routes(routes, self.link.people)

    def _add_api(self, routes: Routes) -> None:
        from channels.web import chat, lists

        chat.add_routes(routes, self.link.events, self.link.people)
        lists.add_routes(routes, sorted(self._lan.tabs))

    def _add_guests(self, routes: Routes) -> None:
        from channels.web import chat

        chat.add_guest_routes(routes, self.link.events, self.link.people)

    def _add_files(self, routes: Routes) -> None:
        from channels.web import storage

        storage.add_routes(routes, self._card, MAX_UPLOAD_BYTES)


def _routes_in(module: str) -> Callable[[Routes], None]:
    return lambda routes: __import__(module, None, None, ("add_routes",)).add_routes(routes)
