"""What `tabclaw backup` and `restore` need, beyond the messages for files."""

from typing import TYPE_CHECKING

from agent.caller import CABLE
from system import files
from system.errors import Failure
from system.stored import SYSTEM
from tools_registry.commands import Command

if TYPE_CHECKING:
    from system.shapes import JsonOut
    from system.stored import Stored
    from tools_registry.request import Request

_CHAT_TIES = SYSTEM + "/chats.json"


def backup_commands(portable: list[Stored], is_safe_mode: bool) -> list[Command]:
    async def backup(request: Request) -> JsonOut:
        if request.choice("op", ("list", "prepare_restore"), "list") == "prepare_restore":
            if not is_safe_mode:
                raise Failure("not_safe_mode", "Send safe_mode with enable first.")
            # Or a guest's chat could lead to a restored conversation of the owner's with its id.
            files.remove(_CHAT_TIES)
        entries = [
            {"path": path, "size": files.size(path)} for each in portable for path in each.paths()
        ]
        return {"type": "backup", "entries": entries}

    return [Command("backup", CABLE, backup)]
