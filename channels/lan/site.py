"""A part of what the LAN server serves, with its rule of access."""

from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from channels.lan.routes import Routes

MAX_BODY_BYTES = 4096


class Site:
    """The routes at and under `prefix`. `add_routes` is called at the first request for one.

    `access` names the channel whose paired clients may use them, or is None if anyone may.
    A guest's browser may use only one that `is_for_guests`.
    """

    def __init__(
        self,
        prefix: str,
        add_routes: Callable[[Routes], object],
        access: str | None,
        max_body_bytes: int = MAX_BODY_BYTES,
        is_for_guests: bool = False,
    ) -> None:
        self.prefix = prefix
        self.add_routes = add_routes
        self.access = access
        self.max_body_bytes = max_body_bytes
        self.is_for_guests = is_for_guests
        self.routes: Routes | None = None
