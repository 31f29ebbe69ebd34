"""The owner's apps: what `claw` offers them, their place on the screen, and their commands."""

from typing import TYPE_CHECKING

from apps.runtime.events import APP_STARTED
from apps.runtime.service import Service
from apps.runtime.services import builtin, sensors
from ui import frames, icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from apps.runtime.run import Run
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> None:
    apps, shell = parts.apps, parts.shell
    stop_task = shell.home_bar.on_hold

    def make_tools(run: Run) -> object:
        from apps.runtime.services.tools import Tools

        return Tools(run, parts.registry, parts.settings)

    def force_kill() -> bool:
        """The app on the screen comes first, then the agent's task, then a hidden app."""
        run = apps.current
        if not (run and run.is_shown) and stop_task():
            return True
        if run:
            run.stop()
            shell.banners.show("app", Banner(icons.STOP, theme.MUTED, run.name + " was stopped."))
        return run is not None

    def commands() -> list[Command]:
        from firmware.commands.apps import app_commands

        return app_commands(apps)

    for service in builtin.services(parts) + [Service("tools", make_tools)]:
        apps.add_service(service)
    for service in sensors.services(parts):
        apps.add_service(service)
    shell.add_app(frames.App("app", "App", "", 0, "apps.runtime.screens.host", place=None))
    shell.add_row(frames.AGENT, icons.APP, "Apps", "apps.runtime.screens.user_apps")
    shell.add_section(frames.LAUNCHER, "apps.runtime.screens.tiles")
    shell.home_bar.on_hold = force_kill
    parts.events.after((APP_STARTED,), lambda: shell.banners.clear("app"))
    parts.commands.add_later(commands)
