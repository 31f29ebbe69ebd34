"""Sets channels up, and pairs people. The USB cable stands for the owner."""

from typing import TYPE_CHECKING, Any

from agent.caller import CABLE
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from channels.lan.lan import Lan
    from channels.manager import ChannelManager
    from channels.people import People
    from system.shapes import JsonOut
    from tools_registry.request import Request


def channel_commands(manager: ChannelManager, people: People, lan: Lan) -> list[Command]:
    async def channels(request: Request) -> JsonOut:
        described = [manager.describe(kind) for kind in manager.kinds]
        return {"type": "channels", "channels": described, "lan": lan.url}

    async def configure(request: Request) -> JsonOut:
        kind = manager.kind(request.text("name"))
        values = request.fields["values"] if request.has("values") else {}
        if not isinstance(values, dict):
            raise Failure("bad_request", "values must be an object of fields and their values.")
        if request.flag("forget", False):
            manager.forget(kind)
        else:
            manager.configure(kind, values, request.flag("enabled", True))
        return {"type": "channel_config_ack", "ok": True, "channel": manager.describe(kind)}

    async def pairing(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "code", "token", "revoke"), "list")
        reply: dict[str, Any] = {"type": "pairing", "ok": True}
        if op == "code":
            code = people.invite(request.choice("role", ("owner", "guest"), "owner") == "owner")
            reply |= {"code": code.digits, "seconds_left": code.seconds_left}
        elif op == "token":
            channel = request.choice("channel", ("web", "mcp"))
            name = request.text("name", "Paired over USB")
            reply["token"] = people.issue_token(channel, name, is_owner=channel == "web")
        elif op == "revoke" and not people.revoke(request.integer("id")):
            raise Failure("no_such_person", "Send pairing without op to list the paired.")
        return reply | {"paired": [person.describe() for person in people.all]}

    return [
        Command("channels", CABLE, channels, is_passive=True),
        Command("channel_config", CABLE, configure),
        Command("pairing", CABLE, pairing),
    ]
