"""The serial line, and the commands that work in safe mode too."""

import os
from typing import TYPE_CHECKING

from firmware.commands.presence import Presence
from firmware.commands.tools import tool_commands

if TYPE_CHECKING:
    from firmware.parts import SafeParts
    from system.card import Card
    from system.shapes import JsonOut
    from tools_registry.commands import Command


def attach(parts: SafeParts, card: Card | None) -> None:
    board, is_safe = parts.board, parts.attempt.is_safe
    boot_id = os.urandom(4).hex()  # By which a host knows that the device has restarted.

    def identify() -> JsonOut:
        device: dict[str, object] = {"mac": board.mac, "board": board.name}
        if parts.serial.lock.is_locked:
            device.update(tools=[], locked=True)  # Some are named for the owner's servers.
        else:
            device.update(tools=parts.registry.names())
        return dict(device, boot_id=boot_id, safe_mode=is_safe)

    def chat() -> list[Command]:
        from firmware.commands.chat import chat_commands
        from firmware.commands.provisioning import provisioning_commands

        talking = chat_commands(parts.agent, parts.conversations, parts.approvals)
        return talking + provisioning_commands(parts.settings, parts.wifi, parts.model, board.name)

    def files() -> list[Command]:
        from firmware.commands.transfer import transfer_commands

        portable = [each for each in parts.files if each.is_portable]
        return transfer_commands(portable, card)

    presence = Presence(parts.serial, identify, parts.clock, parts.wifi, parts.agent, parts.events)
    parts.commands.add(presence.commands())
    parts.commands.add(tool_commands(parts.registry, parts.approvals, parts.grants, parts.audit))
    parts.commands.add_later(chat)
    parts.commands.add_later(files)
    parts.serve("serial line", parts.serial.run())
    parts.serve("heartbeat", presence.run())
