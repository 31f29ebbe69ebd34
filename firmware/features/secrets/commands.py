"""Setting, listing and deleting named secrets. No reply holds a value."""

from typing import TYPE_CHECKING

from agent.caller import OWNER
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.secrets.offers import Offers
    from system.secrets import Secrets
    from system.shapes import JsonOut
    from tools_registry.request import Request


def secret_commands(secrets: Secrets, offers: Offers) -> list[Command]:
    async def run(request: Request) -> JsonOut:
        op = request.choice("op", ("list", "set", "delete", "move", "dismiss"), "list")
        if op == "set":
            secrets.set(request.text("name"), request.text("value"), _hosts(request))
        elif op == "delete":
            secrets.delete(request.text("name"))
        elif op == "move":
            offers.move(request.integer("offer"), request.text("name"), _hosts(request))
        elif op == "dismiss":
            offers.dismiss(request.integer("offer"))
        waiting = [{"id": o.id, "hint": o.hint, "hosts": o.hosts} for o in offers.waiting]
        return {"type": "secret", "ok": True, "secrets": secrets.listed(), "offers": waiting}

    return [Command("secret", OWNER, run)]


def _hosts(request: Request) -> list[str]:
    hosts = request.fields.get("hosts")
    if not isinstance(hosts, list) or not all(isinstance(host, str) for host in hosts):
        raise Failure("bad_request", "hosts must be a list, each a host or host:port.")
    return hosts
