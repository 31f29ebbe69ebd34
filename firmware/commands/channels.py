"""The commands that set channels up, and pair people."""

from typing import TYPE_CHECKING

from agent.caller import CABLE, GUEST, OWNER
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from channels.lan.lan import Lan
    from channels.manager import ChannelManager
    from channels.people import People
    from system.shapes import JsonOut
    from system.shares import Shares
    from tools_registry.request import Request


def channel_commands(
    manager: ChannelManager, people: People, lan: Lan, shares: Shares
) -> list[Command]:
    async def channels(request: Request) -> JsonOut:
        described = [manager.describe(kind) for kind in manager.kinds]
        crowding = manager.crowding
        return {"type": "channels", "channels": described, "lan": lan.url, "crowding": crowding}

    async def switches(request: Request) -> JsonOut:
        """A browser may switch what the owner has set up. It learns no field, and sets none."""
        if request.has("name"):
            kind = manager.kind(request.text("name"))
            if kind.name == "web" or not manager.is_set_up(kind):
                raise Failure("forbidden", "Change that in Settings > Channels, on the device.")
            manager.configure(kind, {}, request.flag("enabled", True))
        listed = [
            dict(manager.describe(kind), fields=[], summary=kind.summary)
            | {"is_set_up": manager.is_set_up(kind)}
            for kind in manager.kinds
        ]
        return {"channels": listed, "crowding": manager.crowding}

    async def channel(request: Request) -> JsonOut:
        kind = manager.kind(request.text("name"))
        link = manager.links.get(kind.name)
        return dict(manager.describe(kind), qr=link.qr if link else "")

    async def configure(request: Request) -> JsonOut:
        kind = manager.kind(request.text("name"))
        values = request.record("values", "an object of fields and their values")
        if request.flag("forget", False):
            manager.forget(kind)
        elif request.flag("sign_out", False):
            manager.sign_out(kind)
        elif request.has("code"):
            if kind.name not in manager.links:
                raise Failure("bad_request", f"{kind.title} is off.")
            manager.links[kind.name].give_code(request.text("code"))
        else:
            manager.configure(kind, values, request.flag("enabled", True))
        return {"type": "channel_config_ack", "ok": True, "channel": manager.describe(kind)}

    async def pairing(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "code", "token", "rename", "revoke"), "list")
        reply: dict[str, object] = {"type": "pairing", "ok": True}
        if op == "code":
            code = people.invite(request.choice("role", ("owner", "guest"), "owner") == "owner")
            reply |= {"code": code.digits, "seconds_left": code.seconds_left}
        elif op == "token":
            channel = request.choice("channel", ("web", "mcp"))
            name = request.text("name", "Paired over USB")
            reply["token"] = people.issue_token(channel, name, is_owner=channel == "web")
        elif op != "list":
            id = request.integer("id")
            if not (
                people.rename(id, request.text("name")) if op == "rename" else people.revoke(id)
            ):
                raise Failure("no_such_person", "Send pairing without op to list the paired.")
        return reply | {"paired": [person.describe() for person in people.all]}

    async def share(request: Request) -> JsonOut:
        if request.has("path"):
            path, is_shared = request.text("path"), request.flag("shared", True)
            if is_shared and path not in [each.path for each in shares.candidates()]:
                raise Failure(
                    "not_found", "Only a note, or a folder of the agent's, can be shared."
                )
            shares.set(path, is_shared)
        return {"type": "share", "ok": True, "shared": shares.paths}

    async def certificate(request: Request) -> JsonOut:
        return {"pem": await lan.certificate.authority()}

    async def unpair(request: Request) -> JsonOut:
        """The caller, and nobody else."""
        return {"ok": people.revoke(request.caller.person_id)}

    return [
        Command("unpair", GUEST, unpair),
        Command("channel_switches", OWNER, switches),
        Command("channel", CABLE, channel, is_passive=True),
        Command("channels", CABLE, channels, is_passive=True),
        Command("certificate", CABLE, certificate, is_passive=True),
        Command("channel_config", CABLE, configure),
        Command("share", CABLE, share),
        Command("pairing", CABLE, pairing),
    ]
