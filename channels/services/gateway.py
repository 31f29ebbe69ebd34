"""Discord's gateway protocol, which QQ took over: a WebSocket whose session can be resumed."""

from typing import TYPE_CHECKING, Awaitable, Callable

from channels.channel import ChannelError
from system.net import websocket

if TYPE_CHECKING:
    from channels.services.wire import Wire
    from system.shapes import JsonIn

_EVENT, _HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _INVALID_SESSION = 0, 1, 2, 6, 7, 9


class Gateway:
    """One bot's session. Of the close codes from 4000, it outlasts those that are `resumable`."""

    def __init__(
        self,
        wire: Wire,
        take_event: Callable[[str, JsonIn], Awaitable[None]],
        resumable: tuple[int, ...],
        final: dict[int, str],
    ) -> None:
        self.session: str = wire.link.state.get("session", "")
        self._sequence: int | None = wire.link.state.get("sequence")
        self._wire = wire
        self._take_event = take_event
        self._resumable = resumable
        self._final = final

    async def run(self, address: str, token: str, identity: JsonIn) -> None:
        """The life of one connection."""
        wire = self._wire
        with await websocket.connect(wire.link.standing_http(), wire.as_secure(address)) as socket:
            try:
                await self._converse(socket, {"token": token}, identity)
            except websocket.Closed as closed:
                if closed.close_code in self._final:
                    raise ChannelError(self._final[closed.close_code], is_final=True)
                if closed.close_code >= 4000 and closed.close_code not in self._resumable:
                    self.session, self._sequence = "", None
                raise

    def save_cursor(self) -> None:
        self._wire.link.remember(session=self.session, sequence=self._sequence)

    async def _converse(self, socket: websocket.WebSocket, login: JsonIn, identity: JsonIn) -> None:
        async def say(op: int, data: object) -> None:
            await socket.send_json({"op": op, "d": data})

        hello = self._wire.parse(await socket.receive())
        if self.session:
            await say(_RESUME, login | {"session_id": self.session, "seq": self._sequence})
        else:
            await say(_IDENTIFY, login | identity)
        interval_ms = max(1000, min(int(hello["d"]["heartbeat_interval"]), 120_000))
        socket.stream.keep_alive(interval_ms, lambda: say(_HEARTBEAT, self._sequence))
        while True:
            payload = self._wire.parse(await socket.receive())
            op = payload.get("op")
            if op == _EVENT:
                self._sequence = payload["s"]
                if payload["t"] == "READY":
                    self.session = payload["d"]["session_id"]
                    self.save_cursor()
                await self._take_event(payload["t"], payload["d"])
            elif op == _HEARTBEAT:
                await say(_HEARTBEAT, self._sequence)
            elif op == _RECONNECT or (op == _INVALID_SESSION and payload.get("d") is True):
                return
            elif op == _INVALID_SESSION:
                self.session, self._sequence = "", None
                title = self._wire.link.kind.title
                raise ChannelError(f"{title} refused the session. A new one follows.")
