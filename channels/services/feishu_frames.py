"""The protobuf frames on Feishu's WebSocket."""

from channels.services import protobuf
from system.net import NetError, websocket

MAX_PARTS = 64
_SEQUENCE, _LOG, _SERVICE, _METHOD, _HEADER, _PAYLOAD = 1, 2, 3, 4, 5, 8
_KEY, _VALUE = 1, 2
_CONTROL = 0


class FeishuFrame:
    """One frame as it came."""

    def __init__(self, data: bytes) -> None:
        self.headers: dict[str, str] = {}
        try:
            self._fields = protobuf.decode(data)
            self.payload: bytes = dict(self._fields).get(_PAYLOAD, b"") + b""
            for number, value in self._fields:
                if number == _HEADER:
                    header = dict(protobuf.decode(value))
                    self.headers[header[_KEY].decode()] = header.get(_VALUE, b"").decode()
            self.parts = int(self.headers.get("sum", "1"))
            self.part = int(self.headers.get("seq", "0"))
        except (ValueError, TypeError, KeyError, AttributeError):  # The last three: a wrong type.
            raise NetError("protocol", "Feishu sent a malformed frame.")

    def acknowledgement(self) -> bytes:
        kept = [field for field in self._fields if field[0] != _PAYLOAD]
        return protobuf.encode(kept + [(_PAYLOAD, b'{"code":200}')])


class Joiner:
    """The parts of an event that comes in several frames. Feishu repeats one that is lost."""

    def __init__(self) -> None:
        self._id: str | None = None
        self._parts: dict[int, bytes] = {}

    def add(self, frame: FeishuFrame) -> bytes | None:
        """The whole event, once this frame completes it."""
        if frame.parts <= 1:
            return frame.payload
        if frame.headers.get("message_id") != self._id:
            self._id, self._parts = frame.headers.get("message_id"), {}
        parts = self._parts
        parts[frame.part] = frame.payload
        if len(parts) > MAX_PARTS or sum(map(len, parts.values())) > websocket.MAX_MESSAGE_BYTES:
            raise NetError("too_large", "Feishu sent an event that is too large.")
        if len(parts) < frame.parts:
            return None
        self._parts = {}
        return b"".join([parts[index] for index in sorted(parts)])


def ping(service_id: int) -> bytes:
    header = protobuf.encode([(_KEY, b"type"), (_VALUE, b"ping")])
    return protobuf.encode(
        [(_SEQUENCE, 0), (_LOG, 0), (_SERVICE, service_id), (_METHOD, _CONTROL), (_HEADER, header)]
    )
