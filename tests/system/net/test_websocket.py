"""The WebSocket client, against the `websockets` package and against servers that misbehave."""

import base64
import hashlib
import threading

import pytest
from websockets.sync.server import serve as serve_websocket

from tests.harness.loopback import LoopbackServer, read_head
from tests.harness.raw_server import OK

SIZES = [0, 3, 4, 125, 126, 65_535, 65_536]


async def first_message(url):
    import net_rig

    from system.net import NetError, websocket

    http = net_rig.client()
    try:
        with await websocket.connect(http, url) as socket:
            outcome = (await socket.receive()).decode()
    except NetError as error:
        outcome = error.message
    assert (net_rig.free_sockets(), http.sockets.in_use) == (10, 0)
    return outcome


class Upgrading(LoopbackServer):
    """Its first frames share a packet with its answer. Then it only listens."""

    def __init__(self, frames):
        self.frames = frames
        super().__init__()

    def serve(self, connection):
        with connection.makefile("rb") as reader:
            key = read_head(reader)[2]["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
            proof = base64.b64encode(hashlib.sha1(key.encode()).digest())
            head = b"HTTP/1.1 101 OK\r\nUpgrade: WebSocket\r\nSec-WebSocket-Accept: %s\r\n\r\n"
            connection.sendall(head % proof + self.frames)
            reader.read()


def test_every_length_fragments_pings_and_the_close(run):
    async def talk(url, sizes):
        import net_rig

        from system.net import websocket

        with await websocket.connect(net_rig.client(), url) as socket:
            for size in sizes:
                message = (b"0123456" * size)[:size]
                await socket.send(websocket.BINARY, message)
                assert await socket.receive() == message
            try:
                await socket.receive()
            except websocket.Closed as closed:
                return closed.close_code

    def echo(socket):
        for _ in SIZES:
            message = socket.recv()
            socket.ping().wait()
            socket.send([message[:100], message[100:]])
        socket.close(4009)

    with serve_websocket(echo, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert run(talk, f"ws://127.0.0.1:{server.socket.getsockname()[1]}", SIZES) == 4009


@pytest.mark.parametrize(
    ("answer", "options", "outcome"),
    [
        (OK, {}, "refused the WebSocket (HTTP 200)"),
        (b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\n\r\n", {}, "did not answer as a WebSocket"),
        (b"\x81\x05early", {"kind": Upgrading}, "early"),
        (b"\x82\x7f" + b"\xff" * 8, {"kind": Upgrading}, "a message over 256 KB"),
    ],
)
def test_each_ending_frees_the_socket(run, serve, answer, options, outcome):
    assert outcome in run(first_message, serve(answer, **options).origin.replace("http", "ws"))


def test_a_peer_that_ignores_the_heartbeat_is_given_up(run, serve):
    async def listen(url):
        import net_rig

        from system.net import NetError, websocket

        beats = []

        async def beat():
            beats.append(await socket.send(websocket.TEXT, b"beat"))

        with await websocket.connect(net_rig.client(), url) as socket:
            socket.stream.keep_alive(200, beat)
            try:
                await socket.receive()
            except NetError as error:
                return error.code, bool(beats)

    assert run(listen, serve(b"", kind=Upgrading).origin.replace("http", "ws")) == ["timeout", True]
