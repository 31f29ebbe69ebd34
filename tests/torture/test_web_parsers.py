"""Damaged bodies, character sets, feeds and search results never crash their parsers."""

import gzip
import zlib
from contextlib import suppress

from tests.system.test_feeds import EXPECTED, read_feeds


def test_character_sets(fuzz):
    def decode(inputs):
        from system.charsets import Decoder, decoder_for
        from system.errors import Failure

        def text(label, data, size):
            decoder = Decoder(label)
            pieces = [decoder.feed(data[at : at + size], False) for at in range(0, len(data), size)]
            return b"".join(pieces + [decoder.feed(b"", True)]).hex()

        def outcome(data):
            try:
                decoder_for("text/html", data)
            except Failure:
                pass
            labels = (b"utf-8", b"utf-16le", b"gbk")
            return [[text(label, data, size) for size in (1, 4096)] for label in labels]

        return [outcome(bytes.fromhex(data)) for data in inputs]

    page = "<?xml encoding='gbk'?><meta http-equiv=content-type content='a;charset=l1'>é温與ß😀"
    corpus = [page[start:].encode(c) for start in (0, 22, -5) for c in ("utf-8", "gb18030")]
    for data, outcomes in fuzz(decode, *corpus, page[-5:].encode("utf-16-le")):
        assert all(in_pieces == whole for in_pieces, whole in outcomes), data
        utf_8, utf_16, _ = (bytes.fromhex(whole).decode() for _, whole in outcomes)
        assert utf_8 == data.decode(errors="replace"), data
        assert utf_16 == data.decode("utf-16-le", "replace"), data


def test_packed_bodies(fuzz):
    async def inflate(inputs):
        from system.net import NetError
        from system.net.inflater import Inflater

        async def outcome(data):
            pieces, body = [data[:7], data[7:]], b""

            async def read():
                return pieces.pop(0) if pieces else b""

            inflater = Inflater(read)
            try:
                while len(body) < 10_000 and (piece := await inflater.read()):
                    body += piece
            except NetError:
                return None
            return body[:10_000].hex()

        results = []
        for data in inputs:
            results.append(await outcome(bytes.fromhex(data)))
        return results

    text = b"".join(b"%d bottles, " % n for n in range(40))
    corpus = gzip.compress(text, mtime=0), zlib.compress(text, 0), zlib.compress(text, wbits=-15)
    for data, body in fuzz(inflate, *corpus):
        for window_bits in (31, 15):
            with suppress(zlib.error):  # What zlib finds whole must give the same.
                first = zlib.decompressobj(window_bits)
                whole = first.decompress(data)
                # zlib never looks at a second member, which may be damaged.
                may_fail = body is None and first.unused_data.startswith(b"\x1f\x8b")
                if first.eof and not may_fail:
                    assert bytes.fromhex(body or "").startswith(whole), data


def test_feeds(fuzz):
    for data, outcomes in fuzz(read_feeds, *[feed.encode() for feed in EXPECTED], cost=2):
        assert outcomes[:1] == outcomes[1:], data


def test_search_results(fuzz):
    def read(inputs):
        from firmware.features.web.search import results_in
        from system.net.scrubber import Scrubber
        from tools_registry.tool import ToolError

        def outcome(name, data):
            try:
                return results_in(bytes.fromhex(data), name, 5, lambda: Scrubber({}))
            except ToolError:
                return []

        return [outcome("brave", data) + outcome("searxng", data) for data in inputs]

    row = {"title": "A", "url": "https://a.test", "description": "<b>B</b>", "content": "B"}
    corpus = {"type": "search", "web": {"results": [row]}}, {"results": [row]}
    outcomes = fuzz(read, *corpus)
    assert outcomes[0][1] == outcomes[1][1] == [{"title": "A", "url": row["url"], "snippet": "B"}]
    for data, results in outcomes:
        assert all(isinstance(value, str) for each in results for value in each.values()), data
