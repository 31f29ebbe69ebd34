"""Apps from elsewhere: packages that the owner installs, and signed ones that are pushed."""

from typing import TYPE_CHECKING

from firmware.features.app_pushes import declared

if TYPE_CHECKING:
    from channels.lan.routes import Routes
    from firmware.features.app_pushes.installer import Installer
    from firmware.features.app_pushes.packages import Packages
    from firmware.parts import Parts
    from tools_registry.commands import Command
    from tools_registry.tool import Tool


def attach(parts: Parts) -> Packages:
    from apps.runtime.events import APP_DELETED
    from channels.lan.site import Site
    from firmware.features.app_making.sources import AppSources
    from firmware.features.app_pushes.banners import announce, announce_waiting
    from firmware.features.app_pushes.packages import Packages
    from system.events import BOOTED
    from ui import frames

    def make_installer() -> Installer:
        from firmware.features.app_pushes.installer import Installer

        sources = parts.feature(AppSources)
        return Installer(parts.apps, sources, parts.audit, parts.http, parts.card, shell)

    def load_commands() -> list[Command]:
        from firmware.features.app_pushes.commands import install_commands

        return install_commands(packages)

    def make_tool() -> Tool:
        from firmware.features.app_pushes.tools import install_tool

        return install_tool(shell)

    def add_routes(routes: Routes) -> None:
        from firmware.features.app_pushes import web

        web.add_routes(routes, packages)

    events, shell = parts.events, parts.shell
    packages = Packages(make_installer, events, parts.board.mac)
    parts.registry.add_to_group("apps", make_tool)
    parts.commands.add_later(load_commands)
    parts.lan.add(Site("/api/push", add_routes, "web", packages.max_bytes))
    parts.lan.add(Site("/api/install", add_routes, "web", declared.MAX_PACKAGE_BYTES))
    shell.add_section(frames.UPDATES, __name__ + ".pages.waiting")
    shell.add_section(frames.APPS, __name__ + ".pages.adding")
    shell.add_section(frames.FILE + ".tabapp", __name__ + ".pages.card_file")
    events.on(APP_DELETED, lambda app: packages.forget(app["name"]))
    events.on(declared.PACKAGES_CHANGED, lambda app: announce(shell, app["name"], app["state"]))
    events.after((BOOTED,), lambda: announce_waiting(shell, packages.waiting()))
    return packages
