"""The packets of MQTT 3.1.1 that a client needs, up to QoS 1."""

from typing import TYPE_CHECKING

from channels.services.protobuf import varint
from system.net import NetError

if TYPE_CHECKING:
    from system.net.duplex import Duplex

CONNACK, PUBLISH, PUBACK, SUBACK, PINGRESP = 2, 3, 4, 9, 13
PINGREQ = b"\xc0\x00"

_CONNECT, _SUBSCRIBE = 1, 8
_RETAIN, _QOS_1, _QOS_2, _DUPLICATE = 1, 2, 4, 8
_RETAINED_WILL, _PASSWORD, _USERNAME = 0x24, 0x40, 0x80
_MAX_LENGTH_BYTES = 4
_BODY_BYTES = {CONNACK: (2, 2), PUBACK: (2, 2), SUBACK: (3, 64), PINGRESP: (0, 0)}


class Packet:
    """One packet. `body` is a PUBLISH's payload (None if too large), or all of any other."""

    def __init__(self, first_byte: int) -> None:
        self.kind = first_byte >> 4
        self.is_retained = bool(first_byte & _RETAIN)
        self.is_duplicate = bool(first_byte & _DUPLICATE)
        self.topic = ""
        self.id = 0  # At QoS 0 there is none.
        self.body: bytes | None = None


async def read(stream: Duplex, max_payload_bytes: int) -> Packet:
    malformed = NetError("protocol", f"{stream.peer} sent something that is not MQTT 3.1.1.")
    first = await stream.read_number(1)
    packet, size = Packet(first), 0
    for index in range(_MAX_LENGTH_BYTES):
        byte = await stream.read_number(1)
        size |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            break
    else:
        raise malformed
    if packet.kind != PUBLISH:
        least, most = _BODY_BYTES.get(packet.kind, (1, 0))
        if first & 0x0F or not least <= size <= most:
            raise malformed
        packet.body = await stream.read(size)
        return packet
    topic_bytes, id_bytes = await stream.read_number(2), 2 if first & _QOS_1 else 0
    size -= 2 + topic_bytes + id_bytes
    if size < 0 or first & _QOS_2:
        raise malformed
    try:
        packet.topic = (await stream.read(topic_bytes)).decode()
    except UnicodeError:
        raise malformed
    packet.id = await stream.read_number(id_bytes)
    if size > max_payload_bytes:
        await stream.skip(size)  # To hang up would not help: the broker would send it again.
    else:
        packet.body = await stream.read(size)
    return packet


def connect(
    client_id: str, keep_alive_s: int, will: tuple[str, str], username: str, password: str
) -> bytes:
    """It asks the broker to keep the session, and so what arrives while the device is away."""
    flags, texts = _RETAINED_WILL, [client_id, will[0], will[1]]
    if username:
        flags |= _USERNAME | (_PASSWORD if password else 0)
        texts += [username, password] if password else [username]
    head = _text("MQTT") + bytes([4, flags]) + _short(keep_alive_s)
    return _packet(_CONNECT << 4, head + b"".join([_text(text) for text in texts]))


def subscribe(id: int, filters: list[str]) -> bytes:
    body = b"".join([_text(each) + b"\x01" for each in filters])
    return _packet(_SUBSCRIBE << 4 | _QOS_1, _short(id) + body)


def publish(topic: str, payload: str, retain: bool = False, id: int = 0) -> bytes:
    """With an `id`, at QoS 1."""
    flags = (_QOS_1 if id else 0) | (_RETAIN if retain else 0)
    body = _text(topic) + (_short(id) if id else b"") + payload.encode()
    return _packet(PUBLISH << 4 | flags, body)


def acknowledge(id: int) -> bytes:
    return _packet(PUBACK << 4, _short(id))


def _packet(first_byte: int, body: bytes) -> bytes:
    return bytes([first_byte]) + varint(len(body)) + body


def _text(text: str) -> bytes:
    return _short(len(text.encode())) + text.encode()


def _short(number: int) -> bytes:
    return number.to_bytes(2, "big")
