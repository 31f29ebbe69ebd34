"""Signed apps that arrive over the network, and wait until a person has seen them."""

from typing import TYPE_CHECKING

from firmware.features.app_pushes import declared

if TYPE_CHECKING:
    from channels.lan.routes import Routes
    from firmware.features.app_pushes.packages import Packages
    from firmware.parts import Parts


def attach(parts: Parts) -> Packages:
    from apps.runtime.events import APP_DELETED
    from channels.lan.site import Site
    from firmware.features.app_making.sources import AppSources
    from firmware.features.app_pushes.banners import announce, announce_waiting
    from firmware.features.app_pushes.packages import Packages
    from system.events import BOOTED
    from ui import frames

    events, shell = parts.events, parts.shell
    packages = Packages(parts.apps, parts.feature(AppSources), parts.audit, events, parts.board.mac)

    def add_routes(routes: Routes) -> None:
        from firmware.features.app_pushes.web import add_route

        add_route(routes, packages)

    parts.lan.add(Site("/api/push", add_routes, access="web", max_body_bytes=packages.max_bytes))
    shell.add_section(frames.UPDATES, __name__ + ".pages.waiting")
    events.on(APP_DELETED, lambda app: packages.forget(app["name"]))
    events.on(declared.PACKAGES_CHANGED, lambda app: announce(shell, app["name"], app["state"]))
    events.after((BOOTED,), lambda: announce_waiting(shell, packages.waiting()))
    return packages
