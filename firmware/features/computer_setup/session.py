"""One opening of the page: its code, its one browser, and what that browser proposed."""

import asyncio
import time
from typing import TYPE_CHECKING, Callable

from channels.code import Code
from channels.lan.gate import bearer_token
from channels.lan.problem import Problem
from channels.lan.routes import read_fields, read_json
from channels.lan.site import Site
from channels.people import new_token
from channels.web.page import add_assets, static_file
from firmware.features.computer_setup.form import Editor, Proposal

if TYPE_CHECKING:
    from channels.lan.lan import Lan
    from channels.lan.routes import HttpRequest, Routes

MAX_BODY_BYTES = 16 * 1024
IDLE_MS = 30 * 60 * 1000  # Time enough to sign up for a key.
_REFUSALS = {
    "open": ("wrong_code", "That is not the code on the device's screen."),
    "used": ("used", "That code has been used. Start again on the device."),
    "locked": ("locked", "There were too many wrong tries. Start again on the device."),
    "expired": ("expired", "The five minutes are over. Start again on the device."),
}


class SetupSession:
    """The time in which one browser may propose settings. `on_proposal` calls the owner."""

    def __init__(self, lan: Lan, editor: Editor, on_proposal: Callable[[], object]) -> None:
        self.code = Code()
        self.proposal: Proposal | None = None
        self.refusal = ""  # Why the proposed network did not join.
        self._lan = lan
        self._editor = editor
        self._on_proposal = on_proposal
        self._token = ""
        self._stage = ""  # Once a browser has given the code.
        self._ends_at = time.ticks_add(time.ticks_ms(), 1000 * self.code.seconds_left)
        self._paired_at: str | None = None

    @property
    def state(self) -> str:
        """open, editing, pending, joining, refused, saved, discarded, locked or expired."""
        if self._stage == "joining" and not self._editor.wifi.is_trying:
            self.refusal = self._editor.wifi.refusal
            self._stage = "refused" if self.refusal else "saved"
        return self._stage or self.code.state

    @property
    def can_chat(self) -> bool:
        """A browser keeps its token for one address, and another network gives another."""
        return self._paired_at == self._editor.wifi.ip

    async def run(self) -> None:
        """Serves the page until the time is up, or this is cancelled."""
        sites = [Site("/setup", self._add_routes, None, MAX_BODY_BYTES)]
        if "web" not in self._editor.channels.links:
            sites.append(Site("/", _add_front_door, None))
        timer = asyncio.create_task(self._end_in_time(asyncio.current_task()))
        try:
            await self._lan.serve(Site("/static", add_assets, None), *sites)
        finally:
            timer.cancel()
            self.proposal = None

    def confirm(self) -> None:
        proposal = self.proposal
        if proposal and self.state == "pending":
            if proposal.browser:
                self._paired_at = self._editor.wifi.ip
            proposal.apply(self._token)
            self.proposal, self._stage = None, "joining" if proposal.network else "saved"

    def discard(self) -> None:
        self.proposal, self._stage = None, "discarded"

    def _prolong(self) -> None:
        self._ends_at = time.ticks_add(time.ticks_ms(), IDLE_MS)

    async def _end_in_time(self, serving: asyncio.Task[object]) -> None:
        while (left_ms := time.ticks_diff(self._ends_at, time.ticks_ms())) > 0:
            await asyncio.sleep_ms(left_ms)
        if self.state in ("open", "editing", "pending", "refused"):
            self._stage = "expired"
        serving.cancel()

    def _add_routes(self, routes: Routes) -> None:
        @routes.route("GET /setup")
        async def page(request: HttpRequest) -> object:
            return await static_file(request, "setup.html")

        @routes.route("POST /setup/unlock")
        async def unlock(request: HttpRequest) -> object:
            if not self.code.redeem((await read_fields(request)).text("code")):
                raise Problem(403, *_REFUSALS[self.code.state])
            self._token, self._stage = new_token(), "editing"
            self._prolong()
            return dict(self._editor.describe(), token=self._token)

        @routes.route("GET /setup/form")
        async def form(request: HttpRequest) -> object:
            self._require_token(request)
            self._prolong()
            return self._editor.describe()

        @routes.route("POST /setup/proposal")
        async def propose(request: HttpRequest) -> object:
            self._require_token(request)
            changes = await read_json(request)
            self._prolong()
            if self.state not in ("editing", "refused"):  # What the owner reads is what is saved.
                raise Problem(409, "already_sent", "Settings were already sent. See the device.")
            self.proposal, self._stage = Proposal(self._editor, changes), "pending"
            self._on_proposal()
            return {"state": self.state}

        @routes.route("GET /setup/state")
        async def state(request: HttpRequest) -> object:
            self._require_token(request)
            state, left_s = self.state, self.code.seconds_left
            return {"state": state, "refusal": self.refusal, "seconds_left": left_s}

    def _require_token(self, request: HttpRequest) -> None:
        if not self._token or bearer_token(request) != self._token:
            raise Problem(401, "locked", "Enter the code from the device's screen first.")


def _add_front_door(routes: Routes) -> None:
    @routes.route("GET /")
    async def lead_on(request: HttpRequest) -> object:
        return b"", 307, {"Location": "/setup"}
