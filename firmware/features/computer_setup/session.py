"""One opening of the page: its code, its one browser, and what that browser proposed."""

import asyncio
import binascii
import os
from typing import TYPE_CHECKING

from channels.code import Code
from channels.lan.gate import bearer_token
from channels.lan.problem import Problem
from channels.lan.routes import read_fields, read_json
from channels.lan.site import Site
from channels.web.page import add_assets, static_file
from firmware.features.computer_setup.form import Editor, Proposal

if TYPE_CHECKING:
    from channels.lan.lan import Lan
    from channels.lan.routes import HttpRequest, Routes

MAX_BODY_BYTES = 16 * 1024
_CHECK_MS = 200
_REFUSALS = {
    "open": ("wrong_code", "That is not the code on the device's screen."),
    "used": ("used", "That code has been used. Start again on the device."),
    "locked": ("locked", "There were too many wrong tries. Start again on the device."),
    "expired": ("expired", "The five minutes are over. Start again on the device."),
}


class SetupSession:
    """The five minutes in which one browser may propose settings."""

    def __init__(self, lan: Lan, editor: Editor) -> None:
        self.code = Code()
        self.proposal: Proposal | None = None
        self._lan = lan
        self._editor = editor
        self._token = ""
        self._outcome = ""

    @property
    def state(self) -> str:
        """open, editing, pending, saved, discarded, locked or expired."""
        if self._outcome:
            return self._outcome
        if not self.code.seconds_left:
            return "expired"
        if self.proposal:
            return "pending"
        return "editing" if self._token else self.code.state

    async def run(self) -> None:
        """Serves the page until the time is up, or this is cancelled."""
        site = Site("/setup", self._add_routes, None, MAX_BODY_BYTES)
        assets = Site("/static", add_assets, None)
        timer = asyncio.create_task(self._end_in_time(asyncio.current_task()))
        try:
            await self._lan.serve(site, assets)
        finally:
            timer.cancel()
            self.proposal = None

    def confirm(self) -> None:
        if self.proposal and self.state == "pending":
            self.proposal.apply()
            self.proposal, self._outcome = None, "saved"

    def discard(self) -> None:
        self.proposal, self._outcome = None, "discarded"

    async def _end_in_time(self, serving: asyncio.Task[object]) -> None:
        while self.code.seconds_left:
            await asyncio.sleep_ms(_CHECK_MS)
        serving.cancel()

    def _add_routes(self, routes: Routes) -> None:
        @routes.route("GET /setup")
        async def page(request: HttpRequest) -> object:
            return await static_file(request, "setup.html")

        @routes.route("POST /setup/unlock")
        async def unlock(request: HttpRequest) -> object:
            if not self.code.redeem((await read_fields(request)).text("code")):
                raise Problem(403, *_REFUSALS[self.code.state])
            self._token = binascii.hexlify(os.urandom(16)).decode()
            return dict(self._editor.describe(), token=self._token)

        @routes.route("POST /setup/proposal")
        async def propose(request: HttpRequest) -> object:
            self._require_token(request)
            changes = await read_json(request)
            if self.state != "editing":  # What the owner is reading must be what gets saved.
                raise Problem(409, "already_sent", "Settings were already sent. See the device.")
            self.proposal = Proposal(self._editor, changes)
            return {"state": self.state}

        @routes.route("GET /setup/state")
        async def state(request: HttpRequest) -> object:
            self._require_token(request)
            return {"state": self.state, "seconds_left": self.code.seconds_left}

    def _require_token(self, request: HttpRequest) -> None:
        if not self._token or bearer_token(request) != self._token:
            raise Problem(401, "locked", "Enter the code from the device's screen first.")
