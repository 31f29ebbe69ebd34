"""The commands for an update's state, and for the keys that the device trusts."""

from typing import TYPE_CHECKING

from agent.caller import CABLE
from firmware.features.updates.declared import KEYS_CHANGED
from system import signed
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.updates.updater import Updater
    from system.events import Events
    from system.shapes import JsonOut
    from tools_registry.request import Request


def update_commands(updater: Updater, events: Events) -> list[Command]:
    async def update(request: Request) -> JsonOut:
        if request.choice("op", ("status", "check"), "status") == "check":
            await updater.check()
        return updater.describe() | {"type": "update"}

    async def keys(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "trust", "revoke"), "list")
        if op == "trust":
            purpose = request.choice("purpose", signed.PURPOSES)
            signed.trust(request.text("key"), purpose, request.text("name", "Unnamed key"))
        elif op == "revoke":
            signed.revoke(request.text("id"))
        if op != "list":
            events.emit(KEYS_CHANGED, {})
        return {"type": "keys", "keys": signed.trusted_keys()}

    return [Command("update", CABLE, update, is_slow=True), Command("keys", CABLE, keys)]
