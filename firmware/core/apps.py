"""The owner's apps: what `claw` offers them, their place on the screen, and their commands."""

from typing import TYPE_CHECKING

from apps.runtime import arrivals
from apps.runtime.events import APP_STARTED
from apps.runtime.service import built_in
from ui import frames, icons, theme
from ui.banners import Banner

if TYPE_CHECKING:
    from firmware.parts import Parts
    from tools_registry.commands import Command

_AGENT_ASKS = "ask the agent, which knows your notes and uses your model"


def attach(parts: Parts) -> None:
    apps, shell = parts.apps, parts.shell
    stop_task = shell.home_bar.on_hold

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

    for service in (
        built_in("app", apps.services),
        built_in("time", parts.clock),
        built_in("ui", parts.camera, parts.clock),
        built_in("state"),
        built_in("files"),
        built_in("card", parts.card, asks="show pictures and play sounds from your SD card"),
        built_in("http", parts.http, parts.secrets, needs={"": "http:HOST"}),
        built_in("agent", parts.agent, parts.conversations, asks=_AGENT_ASKS),
        built_in("tools", parts.registry, parts.approvals),
        built_in("camera", parts.camera),
        built_in("imu", parts.imu, parts.events),
        built_in("audio", parts.audio),
        built_in("microphone", parts.audio, asks="hear how loud it is, while it is open"),
    ):
        apps.add_service(service)
    shell.add_app(
        frames.App("app", "App", "", 0, "apps.runtime.screens.host", place=None, is_portrait=True)
    )
    shell.add_row(frames.AGENT, icons.APP, "Apps", "apps.runtime.screens.user_apps")
    shell.add_section(frames.LAUNCHER, "apps.runtime.screens.tiles")
    shell.add_section(frames.PERMISSIONS, "apps.runtime.screens.permissions_section")
    shell.home_bar.on_hold = force_kill
    parts.events.after((APP_STARTED,), lambda: shell.banners.clear("app"))
    parts.commands.add_later(commands)
    arrivals.follow(parts.events)
