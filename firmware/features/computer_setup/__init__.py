"""Set-up from a phone or a computer: a page that is open while the device shows it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes
    from firmware.parts import Parts

_CLOSED = "Set-up is closed. On the device, open Settings > Configure from computer."


def attach(parts: Parts) -> None:
    from channels.lan.site import Site
    from ui import frames, icons

    page = __name__ + ".pages.computer"
    parts.shell.add_row(
        frames.CONNECTIONS, icons.LAPTOP, "Configure from computer", page, has_summary=False
    )
    parts.shell.add_section(frames.FIRST_RUN, __name__ + ".pages.first_run")
    parts.lan.add(Site("/setup", _add_closed, access=None))  # An open session stands over it.


def _add_closed(routes: Routes) -> None:
    from channels.lan.problem import Problem

    async def refuse(request: HttpRequest, step: str = "") -> object:
        raise Problem(404, "closed", _CLOSED)

    for route in ("GET /setup", "GET /setup/<step>", "POST /setup/<step>"):
        routes.route(route)(refuse)
