"""The routes that take a package over the LAN."""

from typing import TYPE_CHECKING

from channels.lan.problem import Problem
from channels.lan.routes import read_body
from system.errors import Failure

if TYPE_CHECKING:
    from channels.lan.routes import HttpRequest, Routes
    from firmware.features.app_pushes.packages import Packages
    from system.shapes import JsonOut


def add_routes(routes: Routes, packages: Packages) -> None:
    @routes.post("/api/install")
    async def install(request: HttpRequest) -> JsonOut:
        fields = {key: request.args.get(key) for key in ("url", "file_name", "accept")}
        data = None if fields["url"] else await read_body(request)
        return await routes.call(request, "app_install", data=data, **fields)

    @routes.post("/api/push")
    async def push(request: HttpRequest) -> JsonOut:
        if not request.g.person.is_owner:
            raise Problem(403, "forbidden", "Only an owner may push an app.")
        try:
            return await packages.install(await read_body(request), by="lan")
        except Failure as error:  # Each is the package's fault, whatever its code.
            raise Problem(400, error.code, error.message)
