"""The login to a Matrix homeserver, and the calls that carry it."""

from typing import TYPE_CHECKING

from channels.channel import ChannelError
from channels.services.incoming import Download
from channels.services.service import ChatService
from channels.services.wire import TIMEOUT_MS
from system.net.url import escaped

if TYPE_CHECKING:
    from system.net.request import Pieces
    from system.shapes import JsonIn

CLIENT = "/client/v3"
POLL_MS = 25_000


class MatrixClient(ChatService):
    """The half of the Matrix channel that knows nothing of rooms. Its login is kept in `state`."""

    async def log_in(self) -> None:
        link, values = self.link, self.link.values
        if not (values["token"] or values["password"]):
            raise ChannelError("Enter the bot's password, or an access token.", is_final=True)
        server = await self._find_server()
        if values["token"]:
            headers = {"Authorization": "Bearer " + values["token"]}
            status, answer = await self.call(server + CLIENT + "/account/whoami", None, headers)
        else:
            who = {"type": "m.id.user", "user": values["user"]}
            login = {"type": "m.login.password", "identifier": who, "device_id": "TABCLAW"}
            login["password"] = values["password"]
            status, answer = await self.call(server + CLIENT + "/login", login)
        if status != 200:
            error = self._refused(status, answer)
            error.is_final = status in (400, 401, 403)  # More tries could lock the account.
            raise error
        token = values["token"] or answer["access_token"]
        link.remember(server=server, token=token, user=answer["user_id"])

    async def api(
        self,
        path: str,
        body: JsonIn | Pieces | None = None,
        method: str = "",
        headers: dict[str, str] | None = None,
    ) -> JsonIn:
        state, is_poll = self.link.state, path.startswith(CLIENT + "/sync")
        if not state.get("token"):
            raise ChannelError("Matrix is not logged in.")
        http = self.link.standing_http() if is_poll else None
        headers = self._authorization() | (headers or {})
        status, answer = await self.call(
            state["server"] + path, body, headers, http, TIMEOUT_MS + POLL_MS * is_poll, method
        )
        if status == 200:
            return answer
        error = self._refused(status, answer)
        if status == 401:
            self.link.remember(token="")
        raise error

    def download_of(self, address: str) -> Download:
        """Of mxc://server/id."""
        server, _, id = address.partition("://")[2].partition("/")
        path = f"/client/v1/media/download/{escaped(server)}/{escaped(id)}"
        return Download(self.link.state["server"] + path, self._authorization())

    def secrets(self) -> list[str]:
        return super().secrets() + [self.link.state.get("token", "")]

    def _authorization(self) -> dict[str, str]:
        return {"Authorization": "Bearer " + self.link.state["token"]}

    async def _find_server(self) -> str:
        """The name in a user's id often only points to the homeserver."""
        given: str = self.link.values["api_url"]
        try:
            found = (await self.call(given + "/.well-known/matrix/client"))[1]
        except ChannelError:
            found = {}
        address = found.get("m.homeserver", {}).get("base_url", given)
        return self.as_secure(address).rstrip("/") + "/_matrix"

    def _refused(self, status: int, answer: JsonIn) -> ChannelError:
        wait_ms = answer.get("retry_after_ms")
        reason = f"{answer.get('error')} ({answer.get('errcode')})"
        return self.refusal(reason, status, (int(wait_ms) + 999) // 1000 if wait_ms else None)
