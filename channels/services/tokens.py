"""A service whose calls carry a token that is bought with the app's secret, and expires."""

from typing import TYPE_CHECKING

from channels.services.service import ChatService

if TYPE_CHECKING:
    from channels.link import Link
    from system.net.request import Pieces
    from system.shapes import JsonIn

_RENEW_EARLY_S = 50  # QQ gives the old token again until its last minute.


class TokenService(ChatService):
    """It buys a token when it has none, and once more when a call is refused for it."""

    token_header = "Authorization"

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._authorization = ""
        self._renew_at_s = 0

    async def buy_token(self) -> tuple[str, int]:
        """The value of `token_header`, and its life in seconds."""
        raise NotImplementedError

    def is_token_refused(self, status: int, answer: JsonIn) -> bool:
        raise NotImplementedError

    async def authorization(self, afresh: bool = False) -> str:
        now_s = self.link.clock.uptime_s()
        if afresh or now_s >= self._renew_at_s:
            self._authorization, life_s = await self.buy_token()
            self._renew_at_s = now_s + life_s - _RENEW_EARLY_S
        return self._authorization

    async def call_with_token(
        self,
        path: str,
        body: JsonIn | Pieces | None = None,
        headers: dict[str, str] | None = None,
        method: str = "",
    ) -> tuple[int, JsonIn]:
        url = self.link.values["api_url"] + path
        for afresh in (False, True):
            sent = (headers or {}) | {self.token_header: await self.authorization(afresh)}
            status, answer = await self.call(url, body, sent, method=method)
            if not self.is_token_refused(status, answer):
                break
        return status, answer

    def secrets(self) -> list[str]:
        return super().secrets() + [self._authorization.rpartition(" ")[2]]
