"""The shell's wiring: its own apps and rows, and the state that its bars show."""

from typing import TYPE_CHECKING

import lvgl as lv

from firmware.core.host_indicator import HostIndicator
from system import keys
from system.events import BOOTED, CLOCK_SET, ERROR, SCREEN_SLEEP, SETTINGS_CHANGED, STATUS, WIFI
from ui import frames, icons, theme, wording
from ui.frames import App

if TYPE_CHECKING:
    from firmware.parts import Parts, SafeParts
    from tools_registry.commands import Command

SAFE_BRIGHTNESS = 80  # Whatever the setting, which may be why the owner is in safe mode.
_QUARTER_TURNS = {"portrait": 0, "landscape": 3, "landscape_flipped": 1}


def attach_safe_mode(parts: SafeParts) -> None:
    """The shell with one app, and nothing of the usual ones."""
    shell = parts.shell
    is_restoring = parts.attempt.is_restoring
    title, page = ("Restore", "restoring") if is_restoring else ("Safe mode", "safe_mode")
    shell.add_app(App("safe_mode", title, "", 0, "firmware.core.pages." + page, None))
    _attach_shell(parts)
    parts.board.display.set_backlight(SAFE_BRIGHTNESS)
    parts.events.after((BOOTED,), shell.home)


def attach(parts: Parts) -> None:
    from apps.catalog import system_apps

    shell, events, settings = parts.shell, parts.events, parts.settings
    for app in [
        App("launcher", "tabclaw", "", 0, "ui.launcher", place=None),
        App("setup", "Setup", "", 0, "ui.setup", place=None),
        App("chat", "Chat", icons.CHAT, theme.PRIMARY, "ui.chat.chat", place="dock"),
        App("settings", "Settings", icons.SETTINGS, theme.SLATE, "ui.settings.menu", place="dock"),
    ] + system_apps():
        shell.add_app(app)
    shell.add_row(frames.CONNECTIONS, icons.WIFI, "Wi-Fi", "ui.settings.wifi")
    shell.add_row(frames.AGENT, icons.MODEL, "AI services", "ui.settings.services")
    shell.add_row(frames.AGENT, icons.SHIELD, "Autonomy", "ui.settings.approvals")
    shell.add_row(frames.DEVICE, icons.GLOBE, "Time zone", "ui.settings.timezone")
    shell.add_row(frames.DEVICE, icons.BRIGHTNESS, "Display", "ui.settings.display")
    _attach_shell(parts)

    def show_time() -> None:
        shell.status_bar.set_time(wording.time_of_day(parts.clock))

    def show_state() -> None:
        show_time()
        parts.board.display.set_backlight(settings[keys.BRIGHTNESS])
        shell.keyboard.wants_pinyin = settings[keys.PINYIN]
        turns = _QUARTER_TURNS.get(settings[keys.ORIENTATION])
        parts.imu.follow_turns(shell.orient if turns is None else None)
        if turns is not None:
            shell.orient(turns)

    def open_first_app() -> None:
        # Only now, so that it stands below the features' rows.
        shell.add_row(
            frames.SYSTEM, icons.INFO, "About", "firmware.core.pages.about", has_summary=False
        )
        shell.open("chat" if parts.model.is_configured or settings[keys.SETUP_DONE] else "setup")

    async def keep_time() -> None:
        while True:
            show_time()
            left_s = 60 - parts.clock.now() % 60
            if not shell.rest.is_asleep:
                left_s -= 1  # The clock counts whole seconds, so creep up on the last.
            await events.pause((CLOCK_SET,), max(100, 1000 * left_s))

    shell.keyboard.on_pinyin = lambda is_wanted: settings.set(keys.PINYIN.key, is_wanted)
    events.after((SETTINGS_CHANGED,), show_state)
    events.on(STATUS, lambda event: shell.status_bar.set_status(event["text"]))
    events.after((BOOTED,), open_first_app)
    show_state()
    parts.serve("status bar", keep_time())


def _attach_shell(parts: SafeParts) -> None:
    shell, screen = parts.shell, parts.board.devices.get("screen")

    def announce_sleep_or_wake() -> None:
        parts.events.emit(SCREEN_SLEEP, {"state": "asleep" if screen.is_asleep else "awake"})
        if not screen.is_asleep:
            lv.refr_now(None)  # Before the light comes on: the last frame may predate the lock.

    def commands() -> list[Command]:
        from firmware.commands.screen import screen_commands

        return screen_commands(shell, parts.serial.send)

    screen.on_sleep_or_wake = announce_sleep_or_wake
    indicator = HostIndicator(shell.status_bar.set_host)
    parts.serial.on_drive = indicator.notice
    parts.commands.add(indicator.commands())
    parts.commands.add_later(commands)
    parts.events.after((WIFI, BOOTED), lambda: shell.status_bar.set_wifi(parts.wifi.state))
    parts.events.on(ERROR, lambda event: shell.banners.error(event["text"]))
    parts.serve("screen", shell.run())
    parts.serve("touch chip", screen.watch_touch(shell.rest))
    parts.serve("host indicator", indicator.run())
