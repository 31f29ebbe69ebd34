"""Signed apps that arrive over the LAN, and the banner for each."""

from typing import TYPE_CHECKING, Any

from channels.lan.site import Site
from firmware.features.app_pushes.packages import MAX_PACKAGE_BYTES, Packages
from system.errors import Failure
from ui import icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from channels.lan.routes import Routes
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    packages = parts.app_packages = Packages(parts)
    shell = parts.shell

    def add_routes(routes: Routes) -> None:
        from channels.lan.routes import Problem, read_body

        @routes.post("/api/push")
        async def push(request: Any) -> dict[str, Any]:
            if not request.g.person.is_owner:
                raise Problem(403, "forbidden", "Only an owner may push an app.")
            try:
                return await packages.install(await read_body(request), by="lan")
            except Failure as error:
                raise Problem(400, error.code, str(error))

    def announce(name: str) -> None:
        def review() -> None:
            from firmware.features.app_pushes.pages import pushed_app

            shell.open("settings")
            shell.push(pushed_app.build, parts, name)

        text = f"Tap to see what {name} may do."
        banner = Banner(icons.SHIELD, theme.WARNING, text, "An app was pushed", review)
        shell.banners.show(("pushed", name), banner)

    def on_event(event: dict[str, Any]) -> None:
        kind = event["kind"]
        if kind == "booted":
            for name in packages.waiting():
                announce(name)
        elif kind == "app_deleted":
            packages.forget(event["name"])
        elif kind == "packages_changed":
            name = event["name"]
            if event["state"] == "waiting":
                announce(name)
            elif event["state"] == "installed":
                banner = Banner(icons.CHECKED, theme.SUCCESS, name, "App installed")
                shell.banners.show(("pushed", name), banner)
            else:
                shell.banners.clear(("pushed", name))

    parts.lan.add(Site("/api/push", add_routes, access="web", max_body_bytes=MAX_PACKAGE_BYTES))
    parts.events.subscribe(on_event)
