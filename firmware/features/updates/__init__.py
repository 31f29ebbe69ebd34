"""Firmware updates: signed, installed to the spare slot, and undone unless they work."""

from typing import TYPE_CHECKING

from firmware.features.updates import declared as declared

if TYPE_CHECKING:
    from firmware.features.updates.updater import Updater
    from firmware.parts import SafeParts
    from tools_registry.commands import Command


def attach(parts: SafeParts) -> Updater:
    from firmware.features.updates.notices import PAGE, UpdateNotices
    from firmware.features.updates.trial import UpdateTrial
    from firmware.features.updates.updater import Updater
    from ui import frames, icons

    def load_commands() -> list[Command]:
        from firmware.features.updates.commands import update_commands

        return update_commands(updater, events)

    events, settings, attempt = parts.events, parts.settings, parts.attempt
    trial = UpdateTrial(attempt, settings, parts.wifi, parts.stopped)
    updater = Updater(trial, parts.board.name, parts.http, parts.agent, settings, events)
    parts.commands.add_later(load_commands)
    parts.serve("update check", UpdateNotices(updater, parts.shell, attempt.is_safe).run())
    parts.shell.add_row(frames.SYSTEM, icons.REFRESH, "Updates", PAGE)
    parts.shell.add_section(frames.SAFE_MODE, __name__ + ".pages.safe_mode_section")
    return updater
