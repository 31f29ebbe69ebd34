"""Calls to a service that speaks JSON over HTTPS, and its refusals without their secrets."""

from typing import TYPE_CHECKING, Awaitable

from agent.providers import retry_after
from channels.channel import Channel, ChannelError
from channels.kind import SECRET
from system import jsontext, log, text
from system.net import NetError

if TYPE_CHECKING:
    from system.net import HttpClient
    from system.net.request import Pieces
    from system.shapes import JsonIn

MAX_ANSWER_BYTES = 512 * 1024
TIMEOUT_MS = 30_000
UPLOAD_BYTES_PER_MS = 20  # The slowest upload that is waited for.
BUSY_PAUSE_S = 2
IDLE_POLL_PAUSE_MS = 200  # Keeps a server that will not hold a poll from spinning the device.
_MAX_REASON_BYTES = 160


class Wire(Channel):
    """The half of a chat service that knows nothing of chats."""

    async def call(
        self,
        url: str,
        body: JsonIn | Pieces | None = None,
        headers: dict[str, str] | None = None,
        http: HttpClient | None = None,
        timeout_ms: int = TIMEOUT_MS,
        method: str = "",
    ) -> tuple[int, JsonIn]:
        """The status and the JSON of the answer. Without a body or a method it is a GET."""
        sent = jsontext.dumps(body).encode() if isinstance(body, dict) else body
        headers = ({"Content-Type": "application/json"} if sent else {}) | (headers or {})
        if sent and not isinstance(sent, bytes):
            timeout_ms += sent.size // UPLOAD_BYTES_PER_MS
        method = method or ("POST" if sent else "GET")
        exchange = (http or self.link.http).request(
            method, url, headers, sent, timeout_ms, repeatable=bool(http)
        )
        async with exchange as response:
            data = await response.read_all(MAX_ANSWER_BYTES)
        status = response.status
        if status == 429 and (wait_ms := retry_after.wait_ms(response.headers, "")) is not None:
            raise self.refusal("too many requests", status, (wait_ms + 999) // 1000)
        try:
            return status, {} if status < 300 and not data else self.parse(data)
        except ChannelError:
            raise self.refusal(f"HTTP {status}, and no JSON", status)

    async def unless_refused(self, call: Awaitable[object]) -> None:
        """For a call that nothing waits on. Its failure is logged, and ends no connection."""
        try:
            await call
        except (ChannelError, NetError) as error:
            log.warning(f"A call to {self.link.kind.title} failed. {error}")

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
