"""The WebSocket, MQTT, protobuf, MaixCAM and Markdown readers, on damaged input."""

import json

from google.protobuf.message import DecodeError
from websockets.client import ClientProtocol
from websockets.frames import Opcode
from websockets.protocol import State

from tests.channels.services.feishu_server import Frame, frame
from tests.channels.services.markup import from_html
from tests.channels.services.telegram_server import TAGS
from tests.channels.services.test_formatting import SAMPLE

WEBSOCKET = (
    b"\x81\x02hi\x82\x7e\x01\x00" + bytes(256) + b"\x88\x02\x0f\xa9",
    b"\x02\x02ab\x89\x01p\x00\x01c\x8a\x00\x80\x00\x82\x7f" + (3).to_bytes(8) + b"end",
)
MQTT = (
    b"\x20\x02\x00\x00\x90\x03\xff\xff\x01\xd0\x00\x40\x02\x00\x07",
    b"\x3b\x09\x00\x03a/b\x01\x02hi\x30\x85\x01\x00\x03big" + bytes(128) + b"\x30\x03\x00\x01t",
)


async def read_streams(inputs):
    """Each input, cut two ways, as WebSocket frames and as MQTT packets."""
    from firmware.features.mqtt import packets
    from system.net import NetError
    from system.net.duplex import Duplex
    from system.net.websocket import WebSocket

    class Pieces:
        peer = "peer"

        def __init__(self, data, size):
            self.data, self.size = data, size

        async def read(self, deadline):
            piece, self.data = self.data[: self.size], self.data[self.size :]
            return piece

        async def write(self, data, deadline):
            pass

    async def websocket(stream):
        return (await WebSocket(stream).receive()).hex()

    async def mqtt(stream):
        packet = await packets.read(stream, 100)
        body = None if packet.body is None else packet.body.hex()
        return [packet.kind, packet.topic.encode().hex(), packet.id, body]

    async def all_read(read, data, size):
        stream, found = Duplex(None, Pieces(bytes.fromhex(data), size)), []
        try:
            while True:
                found.append(await read(stream))
        except NetError:
            return found

    results = []
    for data in inputs:
        results.append({})
        for name, read in (("websocket", websocket), ("mqtt", mqtt)):
            results[-1][name] = await all_read(read, data, 4096)
            assert results[-1][name] == await all_read(read, data, 3), data
    return results


def test_websocket_frames(fuzz):
    def by_the_websockets_package(data):
        protocol = ClientProtocol(None, state=State.OPEN)
        protocol.receive_data(data)
        messages, message = [], b""
        for each in protocol.events_received():
            if each.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
                message += each.data
                if each.fin:
                    messages, message = [*messages, message.hex()], b""
        return messages

    results = fuzz(read_streams, *WEBSOCKET)
    assert results[1][1]["websocket"] == [b"abc".hex(), b"end".hex()]
    for data, found in results:
        assert found["websocket"] == by_the_websockets_package(data), data


def test_mqtt_packets(fuzz):
    results = fuzz(read_streams, *MQTT)
    assert [kind for kind, *_ in results[0][1]["mqtt"]] == [2, 9, 13, 4]
    assert results[1][1]["mqtt"] == [
        [3, b"a/b".hex(), 258, b"hi".hex()],
        [3, b"big".hex(), 0, None],
        [3, b"t".hex(), 0, ""],
    ]
    for data, found in results:
        for _, topic, _, body in found["mqtt"]:
            assert bytes.fromhex(topic) in data and bytes.fromhex(body or "") in data


def test_feishu_frames(fuzz):
    def read(inputs):
        from channels.services.feishu_frames import FeishuFrame, Joiner
        from system.net import NetError

        def outcome(data):
            try:
                frame = FeishuFrame(data)
                joiner.add(frame)
                return frame.payload.hex(), frame.acknowledgement().hex()
            except NetError:
                return None

        joiner = Joiner()
        return [outcome(bytes.fromhex(data)) for data in inputs]

    results = fuzz(
        read,
        frame(2**63, 1, b'{"event": 1}', type="event", message_id="m", sum=2, seq=1),
        frame(0, 0, bytes(200), type="pong") + b"\x55abcd\x59abcdefgh",
    )
    assert all(found for _, found in results[:2])
    for data, found in results:
        try:
            expected = Frame.FromString(data)
        except DecodeError:
            continue
        if found:
            assert bytes.fromhex(found[0]) == expected.payload, data
            acknowledgement = Frame.FromString(bytes.fromhex(found[1]))
            assert (acknowledgement.SeqID, acknowledgement.payload) == (
                expected.SeqID,
                b'{"code":200}',
            )


def test_maixcam_objects(fuzz):
    def split(inputs):
        from firmware.features.maixcam.objects import Splitter

        def count(data, size):
            splitter, found = Splitter(), 0
            try:
                for at in range(0, len(data), size):
                    for each in splitter.feed(data[at : at + size]):
                        found += isinstance(each, dict)
            except ValueError:
                return -1 - found
            return found

        return [[count(bytes.fromhex(data), size) for size in (1, 512)] for data in inputs]

    one = json.dumps({"type": "person_detected", "tips": '}"{\\', "data": {"score": 0.9}}).encode()
    results = fuzz(split, one * 2 + b" \r\n" + one)
    assert results[0][1] == [3, 3]
    for data, (in_pieces, whole) in results:
        assert in_pieces == whole, data


def test_markdown_for_a_chat(fuzz):
    async def rewrite(inputs):
        from channels.services import dialect, formatting
        from system import text

        found = []
        for data in inputs:
            markdown = text.decode(bytes.fromhex(data))
            texts = await formatting.messages(markdown, "", dialect.Html(), 120)
            found.append([each.marked for each in texts])
        return found

    for data, messages in fuzz(rewrite, SAMPLE.encode()):
        for marked in messages:
            assert from_html(marked, TAGS)[0].strip() and len(marked.encode()) <= 120, data
