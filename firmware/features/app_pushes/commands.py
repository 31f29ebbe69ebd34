"""The command that reviews a package, and installs the one that was reviewed."""

import asyncio
from typing import TYPE_CHECKING

from agent.caller import CABLE, OWNER
from firmware.commands.transfer import card_path, flash_path
from system.card import ROOT
from system.errors import Failure
from tools_registry.commands import Command

if TYPE_CHECKING:
    from firmware.features.app_pushes.packages import Packages
    from system.shapes import JsonOut
    from tools_registry.request import Request


def install_commands(packages: Packages) -> list[Command]:
    async def install(request: Request) -> JsonOut:
        """Nothing is kept between a review and its answer: the package is read again."""
        installer, allows = packages.installer, request.flag("allow", False)
        if allows:
            request.require(CABLE, "allow")
        file_name, data = request.text("file_name", ""), request.fields.get("data")
        if isinstance(data, bytes):  # An upload's body.
            package = installer.open(data, file_name)
        elif request.has("url"):
            package = await installer.download(request.text("url"))
        else:
            path = request.text("path")
            path = card_path(path) if path.startswith(ROOT) else flash_path(path)
            package = installer.load(path, file_name)
        await asyncio.sleep_ms(0)
        sha256 = await package.sha256()
        if request.text("accept", sha256) != sha256:
            raise Failure("changed", "The package has changed since you saw it. Look again.")
        await installer.check(package)
        review = dict(installer.review(package), sha256=sha256)
        if not request.has("accept"):
            return review | {"installed": False}
        by = "serial" if request.caller.role == CABLE else "lan"
        revision = await installer.install(package, by, allows)
        return review | {"installed": True, "revision": revision}

    return [Command("app_install", OWNER, install, is_slow=True)]
