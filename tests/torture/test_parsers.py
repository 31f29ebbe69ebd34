"""Damaged input gets a parser's own error, never a crash, however it is split across reads."""

import json
import re
from contextlib import suppress


def test_http_responses(fuzz):
    async def read(inputs):
        from system.net import NetError
        from system.net.response import Response

        class Pieces:
            peer = "peer"

            def __init__(self, data, size):
                self.data, self.size = data, size

            async def read(self, deadline):
                piece, self.data = self.data[: self.size], self.data[self.size :]
                return piece

        async def outcome(data, size):
            response = Response(Pieces(data, size), None)
            try:
                await response.read_head("GET")
                return response.status, (await response.read_all(10_000)).hex()
            except NetError:
                return None

        results = []
        for data in map(bytes.fromhex, inputs):
            results.append([await outcome(data, 3), await outcome(data, 4096)])
        return results

    results = fuzz(
        read,
        b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\nX-Long: a\r\n b\r\n\r\nhello",
        b"HTTP/1.1 100 Go on\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
        b"2;x=y\r\nhe\r\n3\r\nllo\r\n0\r\nTrailer: 1\r\n\r\n",
        b"HTTP/1.0 200 OK\n\nhello",
    )
    assert [whole for _, (_, whole) in results[:3]] == [[200, b"hello".hex()]] * 3
    for data, (in_pieces, whole) in results:
        assert in_pieces == whole, data


def test_server_sent_events(fuzz):
    def parse(inputs):
        from system.net.sse import EventParser

        def events(data, size):
            parser = EventParser()
            pieces = [data[at : at + size] for at in range(0, len(data), size)]
            return [event.hex() for piece in pieces for event in parser.feed(piece)]

        return [[events(bytes.fromhex(data), size) for size in (1, 7, 4096)] for data in inputs]

    def by_the_standard(stream):
        events, data = [], []
        for line in re.split(rb"\r\n|\r|\n", stream.removeprefix(b"\xef\xbb\xbf"))[:-1]:
            if line.startswith(b"data:"):
                data.append(line[5:].removeprefix(b" "))
            elif data and not line:
                events.append(b"\n".join(data).hex())
                data = []
        return events

    corpus = b'\xef\xbb\xbfdata: {"a":1}\r\n\r\n: hi\n\nevent: x\ndata:a\ndata: b\n\ndata: c\r\r'
    for data, outcomes in fuzz(parse, corpus):
        assert outcomes == [by_the_standard(data)] * 3, data


def test_json(fuzz):
    def parse(inputs):
        from system import jsontext

        def again(data):
            try:
                return jsontext.dumps(jsontext.loads(data)).encode().hex()
            except ValueError:
                return None

        return [again(bytes.fromhex(data)) for data in inputs]

    corpus = '{"a":[1,-2,true,null],"b":{"c":"é\\n\\u4f60\\ud83d\\ude00"},"d":""}'.encode()
    for data, written in fuzz(parse, corpus):
        found = written and json.loads(bytes.fromhex(written).decode())
        with suppress(ValueError):  # What is valid, with no float to round, keeps its value.
            expected = json.loads(data.decode(), parse_float=int, parse_constant=int)
            json.dumps(expected, ensure_ascii=False).encode()
            assert found == expected, data


def test_addresses(fuzz):
    def parse(inputs):
        from system.net import NetError, parse_url

        def twice(data):
            try:
                url = parse_url(data.decode())
            except (NetError, UnicodeError):
                return None
            return [str(url), str(parse_url(str(url)))]

        return [twice(bytes.fromhex(data)) for data in inputs]

    corpus = (b"https://Example.com:8443/a/../b c?q=1#f", "http://10.0.0.1/é".encode())
    for data, forms in fuzz(parse, *corpus):
        assert not forms or (forms[0] == forms[1] and re.fullmatch("[!-~]+", forms[0])), data


def test_web_pages(fuzz):
    def extract(inputs):
        from system.html_text import HtmlText

        def text(data, size):
            html = HtmlText()
            pieces = [data[at : at + size] for at in range(0, len(data), size)] + [b""]
            return b"".join([b"".join(html.feed(piece).split()) for piece in pieces]).hex()

        return [[text(bytes.fromhex(data), size) for size in (5, 4096)] for data in inputs]

    page = b"<title>A &amp; B</title><script>a<b</script><!-- c --><p id='d'>e&#x20AC;<br>f < g</p>"
    for data, (in_pieces, whole) in fuzz(extract, page):
        assert in_pieces == whole, data


def test_markdown(fuzz):
    def letters(inputs):
        from system.markdown import inline, lines

        def shown(line):
            if lines.fence(line):
                return line.decode()
            kind, text, _, _ = lines.classify(line)
            parts = lines.cells(text) if kind == "table" else [text]
            return "".join([piece for part in parts for piece, _ in inline.runs(part)])

        def outcome(data):
            reader = lines.Lines()
            try:
                reader.feed(data.decode() + "\n")
            except UnicodeError:
                return None
            text = ""
            while (line := reader.take()) is not None:
                text += shown(line)
            return text.count("w")

        return [outcome(bytes.fromhex(data)) for data in inputs]

    document = "# w\n**w *w* w** `w` ~~w~~ [w](a.b) \\*\n  - [x] w\n1. 你 w\n> w\n|w|w\\||\n```\n"
    for data, count in fuzz(letters, document.encode()):
        assert count in (None, data.count(b"w")), data  # No word is lost.


def test_serial_lines(device, mutations):
    corpus = [
        {"type": "chat_session", "op": "history", "id": 1, "max": 5, "before": 10},
        {"type": "fs_write", "path": "/flash/a/b.txt", "text": "aGk=", "encoding": "base64"},
        {"type": "fs_read", "path": "/flash/a/b.txt", "offset": 0},
        {"type": "tool_call", "id": 1, "name": "notes", "args": {"action": "read", "name": "a"}},
        {"type": "settings", "set": {"brightness": 50, "timezone": "Asia/Tokyo"}},
        {"type": "approval", "id": 1, "allow": True, "scope": "chat"},
        {"type": "touch_inject", "action": "move", "x": 1, "y": 2},
    ]
    inputs = mutations(*(json.dumps(message).encode() for message in corpus))
    for start in range(0, len(inputs), 20):
        # Ctrl-C is the way to the REPL.
        device.link.write(b"\n".join(inputs[start : start + 20]).replace(b"\x03", b"") + b"\n")
        assert device.request("ping")["type"] == "pong"
