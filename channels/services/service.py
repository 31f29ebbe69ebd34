"""What the chat services share: JSON calls, short-lived tokens, and taking a message once."""

from typing import TYPE_CHECKING, Any

from channels.channel import Channel, ChannelError
from channels.kind import SECRET
from system import jsontext, text

if TYPE_CHECKING:
    from channels.link import Fetch, Link
    from system.net import HttpClient
    from system.net.request import Pieces
    from system.shapes import JsonIn

MAX_ANSWER_BYTES = 512 * 1024
TIMEOUT_MS = 30_000
KEPT_IDS = 16  # Over a restart. A service repeats only what it sent last.
BUSY_PAUSE_S = 2
IDLE_POLL_PAUSE_MS = 200  # Keeps a server that will not hold a poll from spinning the device.
ONLY_TEXT = "I can read only text here."
_MAX_REASON_BYTES = 160
_RENEW_EARLY_S = 50  # QQ gives the old token again until its last minute.


class ChatService(Channel):
    """A channel to a chat service that speaks JSON over HTTPS."""

    async def call(
        self,
        url: str,
        body: JsonIn | Pieces | None = None,
        headers: dict[str, str] | None = None,
        http: HttpClient | None = None,
        timeout_ms: int = TIMEOUT_MS,
    ) -> tuple[int, JsonIn]:
        """The status and the JSON of the answer. Without a body it is a GET."""
        sent = jsontext.dumps(body).encode() if isinstance(body, dict) else body
        headers = ({"Content-Type": "application/json"} if sent else {}) | (headers or {})
        exchange = (http or self.link.http).request(
            "POST" if sent else "GET", url, headers, sent, timeout_ms, repeatable=bool(http)
        )
        async with exchange as response:
            data = await response.read_all(MAX_ANSWER_BYTES)
        try:
            return response.status, self.parse(data)
        except ChannelError:
            raise self.refusal(f"HTTP {response.status}, and no JSON", response.status)

    def parse(self, data: bytes | str) -> JsonIn:
        try:
            value = jsontext.loads(data)
        except ValueError:
            value = None
        if not isinstance(value, dict):
            raise ChannelError(f"{self.link.kind.title} sent something that is not a JSON object.")
        return value

    def refusal(self, reason: object, status: int = 0, pause_s: int | None = None) -> ChannelError:
        """In the service's own words, which may quote what it was sent."""
        reason = str(reason)
        for secret in self.secrets():
            reason = reason.replace(secret, "[secret]") if secret else reason
        if pause_s is None and (status == 429 or status >= 500):
            pause_s = BUSY_PAUSE_S
        reason = text.one_line(reason, _MAX_REASON_BYTES).rstrip(".")
        return ChannelError(f"{self.link.kind.title} answered: {reason}.", pause_s)

    def secrets(self) -> list[str]:
        link = self.link
        return [link.values[field.name] for field in link.kind.fields if field.type == SECRET]

    def as_secure(self, address: str) -> str:
        """An address that the service named. It must not lead from TLS to plain text."""
        is_encrypted = address.partition("://")[0] in ("https", "wss")
        if self.link.values["api_url"].lower().startswith("https") and not is_encrypted:
            raise ChannelError(f"{self.link.kind.title} named a server without encryption.")
        return address

    def take(
        self,
        id: object,
        chat: str,
        sender: str,
        name: str,
        text: str,
        fetch: Fetch | None = None,
        is_direct: bool = False,
    ) -> bool:
        """Passes a message on unless it is a repeat. True if it is new, and from someone paired.

        Only then should a cursor be saved, so that strangers cannot wear the flash out.
        """
        link = self.link
        taken = link.state.get("taken", [])
        if id in taken or link.is_repeat(id):
            return False
        link.receive(chat, sender, name, text, fetch, is_direct)
        if not link.person(sender):
            return False
        link.remember(taken=taken[1 - KEPT_IDS :] + [id])
        return True


class TokenService(ChatService):
    """A service whose calls carry a token that is bought with the app's secret, and expires."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._authorization = ""
        self._renew_at_s = 0

    async def buy_token(self) -> tuple[str, int]:
        """The Authorization header, and its life in seconds."""
        raise NotImplementedError

    def is_token_refused(self, status: int, answer: JsonIn) -> bool:
        raise NotImplementedError

    async def authorization(self, afresh: bool = False) -> str:
        now_s = self.link.clock.uptime_s()
        if afresh or now_s >= self._renew_at_s:
            self._authorization, life_s = await self.buy_token()
            self._renew_at_s = now_s + life_s - _RENEW_EARLY_S
        return self._authorization

    async def call_with_token(self, path: str, body: JsonIn | None = None) -> tuple[int, JsonIn]:
        for afresh in (False, True):
            headers = {"Authorization": await self.authorization(afresh)}
            status, answer = await self.call(self.link.values["api_url"] + path, body, headers)
            if not self.is_token_refused(status, answer):
                break
        return status, answer

    def secrets(self) -> list[str]:
        return super().secrets() + [self._authorization.partition(" ")[2]]


def with_newest(entries: list[list[Any]], entry: list[Any]) -> list[list[Any]]:
    """The latest entries, one for each first item."""
    return [other for other in entries if other[0] != entry[0]][1 - KEPT_IDS :] + [entry]
