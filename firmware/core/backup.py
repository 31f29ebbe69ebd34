"""The commands backup and restore, and the notice of a restore that was cut off."""

from typing import TYPE_CHECKING

from system import files
from system.events import BOOTED, ERROR
from system.stored import UNFINISHED_RESTORE

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from system.card import Card
    from tools_registry.commands import Command

_CUT_OFF = "A restore was cut off. To finish it, run “tabclaw restore” again."


def attach(parts: SafeParts, card: Card | None) -> None:
    def commands() -> list[Command]:
        from drivers.access import card_slot
        from firmware.commands.backup import Backup, Holdings
        from firmware.commands.restore import Restore
        from system.card import Card

        # Safe mode leaves the slot alone until now.
        holdings = Holdings(parts.files, card or Card(card_slot(parts.board.devices), parts.events))
        backup = Backup(holdings, parts.settings, parts.conversations)
        restore = Restore(holdings, backup, parts.settings, parts.attempt)
        if parts.attempt.is_restoring:
            parts.serve("restore", restore.watch())
        return [backup.command(), restore.command()]

    if parts.attempt.is_restoring:
        parts.commands.add(commands())
        return
    parts.commands.add_later(commands)
    if files.exists(UNFINISHED_RESTORE):
        parts.events.after((BOOTED,), lambda: parts.events.emit(ERROR, {"text": _CUT_OFF}))
