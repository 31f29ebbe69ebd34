"""Calls to Telegram's Bot API."""

from typing import TYPE_CHECKING, Any

from channels.channel import ChannelError
from channels.services.service import TIMEOUT_MS, ChatService

if TYPE_CHECKING:
    from system.net.request import Pieces
    from system.shapes import JsonIn

POLL_S = 25
_BAD_TOKEN = "Telegram does not know that bot token. Copy it again from @BotFather."


class Bot(ChatService):
    """The half of the Telegram channel that its attachments need too."""

    async def method(
        self, name: str, body: JsonIn | Pieces, headers: dict[str, str] | None = None
    ) -> Any:
        """The result of a method of the Bot API."""
        http = self.link.standing_http() if name in ("getMe", "getUpdates") else None
        url = self.url("bot", name)
        status, answer = await self.call(url, body, headers, http, TIMEOUT_MS + 1000 * POLL_S)
        if answer.get("ok"):
            return answer["result"]
        if status in (401, 404):
            raise ChannelError(_BAD_TOKEN, is_final=True)
        pause_s = answer.get("parameters", {}).get("retry_after")
        raise self.refusal(answer.get("description", f"HTTP {status}"), status, pause_s)

    def url(self, prefix: str, rest: str) -> str:
        values = self.link.values
        return f"{values['api_url']}/{prefix}{values['token']}/{rest}"
