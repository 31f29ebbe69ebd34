"""Requests as they go out, and responses in every framing."""

import pytest

from tests.harness.raw_server import CLOSE, HANG, OK

TEXT = "café 你好".encode()
HEAD = b"HTTP/1.1 200 OK\r\n"
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n"
# The answer, and whether its connection can be used again.
FRAMINGS = {
    "length": (HEAD + b"content-LENGTH: 12\r\n\r\n" + TEXT, True),
    "chunks": (CHUNKED + b"4\r\n%s\r\n8\r\n%s\r\n0\r\n\r\n" % (TEXT[:4], TEXT[4:]), True),
    "trailers": (CHUNKED + b"00C;note=1\r\n" + TEXT + b"\r\n0\r\nX-Sum: 1\r\n\r\n", True),
    "interim": (b"HTTP/1.1 103 Hints\r\n\r\n" + HEAD + b"Content-Length: 12\r\n\r\n" + TEXT, True),
    "bare LF": (b"HTTP/1.1 200\nContent-Length: 12\n\n" + TEXT, True),
    "close": (HEAD + b"\r\n" + TEXT, False),
    "asked to close": (HEAD + b"Connection: Close\r\nContent-Length: 12\r\n\r\n" + TEXT, False),
    "1.0": (b"HTTP/1.0 200 OK\r\nContent-Length: 12\r\n\r\n" + TEXT, False),
}


@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_body_is_the_same_whole_or_byte_by_byte(fetch, serve, framing):
    answer, is_kept = FRAMINGS[framing]
    end = [CLOSE] if framing == "close" else []
    server = serve([answer, *end], [*(bytes([byte]) for byte in answer), *end])

    results = fetch(server.origin, server.origin)

    assert [(each["status"], each["body"]) for each in results] == [(200, TEXT.decode())] * 2
    assert server.connections == (1 if is_kept else 2)


def test_answers_without_a_body_keep_the_connection(fetch, serve):
    server = serve(b"HTTP/1.1 204 None\r\n\r\n", HEAD + b"Content-Length: 0\r\n\r\n", OK[:-2])

    assert [each["body"] for each in fetch(server.origin, server.origin)] == ["", ""]
    assert fetch(server.origin, method="HEAD")[0]["body"] == ""
    assert server.connections == 2


def test_headers_are_merged_unfolded_and_decoded(fetch, serve):
    fields = b"Vary: a\r\nVARY:b \r\nLong: one\r\n\ttwo\r\nName: caf\xe9\r\nContent-Length: 0\r\n"
    server = serve(HEAD + fields + b"\r\n")

    headers = fetch(server.origin)[0]["headers"]

    assert headers == {"vary": "a, b", "long": "one two", "name": "café", "content-length": "0"}


def test_a_redirect_is_returned_not_followed(fetch, serve):
    server = serve(b"HTTP/1.1 302 Found\r\nLocation: /next\r\nContent-Length: 0\r\n\r\n")

    assert fetch(server.origin)[0]["status"] == 302
    assert len(server.requests) == 1


def test_a_bad_answer_names_its_fault_and_is_not_waited_on(fetch, serve):
    faults = [
        ("protocol", "not answer in HTTP", [b"SSH-2.0", HANG]),
        ("protocol", "status line", [b"HTTP/1.1 abc\r\n\r\n", HANG]),
        ("protocol", "header", [HEAD + b"no colon\r\n\r\n", HANG]),
        ("protocol", "Content-Length", [HEAD + b"Content-Length: -1\r\n\r\n", HANG]),
        ("protocol", "Content-Length", [HEAD + b"Content-Length: 1, 2\r\n\r\n", HANG]),
        ("protocol", "Transfer-Encoding", [HEAD + b"Transfer-Encoding: gzip\r\n\r\n", HANG]),
        ("protocol", "chunk", [CHUNKED + b"zz\r\n", HANG]),
        ("protocol", "chunk", [CHUNKED + b"-5\r\n", HANG]),
        ("protocol", "chunk", [CHUNKED + b"1\r\nab\r\n0\r\n\r\n", HANG]),
        ("protocol", "chunk", [CHUNKED + b"1\r\naF\r\n0\r\n\r\n", HANG]),
        ("protocol", "chunk", [CHUNKED + b"1" * 2000, HANG]),
        ("too_large", "headers over", [HEAD + b"A: " + b"a" * 40_000, HANG]),
        ("too_large", "128 headers", [HEAD + b"A: a\r\n" * 200, HANG]),
        ("too_large", "headers over", [b"HTTP/1.1 100 Go\r\n\r\n" * 2000, HANG]),
        ("too_large", "headers over", [CHUNKED + b"0\r\n" + b"A: a\r\n" * 9000, HANG]),
        ("too_large", "an answer over", [HEAD + b"\r\n" + b"a" * 1_100_000, HANG]),
        ("dropped", "without answering", [CLOSE]),
        ("dropped", "in the middle", [HEAD, CLOSE]),
        ("dropped", "in the middle", [OK[:-1], CLOSE]),
        ("dropped", "in the middle", [CHUNKED + b"2\r\nok\r\n", CLOSE]),
    ]
    server = serve(*[answer for _, _, answer in faults])

    results = fetch(*[server.origin] * len(faults))

    for (kind, words, _), result in zip(faults, results):
        assert result.get("error") == kind and words in result["message"], (words, result)


def test_read_gives_at_most_what_is_asked(run, serve):
    async def read_in_fives(url):
        import net_rig

        async with net_rig.client().request("GET", url) as response:
            return [
                len(await response.read(5)),
                len(await response.read(5)),
                len(await response.read(5)),
                len(await response.read(5)),
            ]

    assert run(read_in_fives, serve(FRAMINGS["length"][0]).origin) == [5, 5, 2, 0]


@pytest.mark.parametrize("tls", [False, True])
def test_a_body_in_pieces_arrives_whole(run, store, serve, tls):
    async def post(url, sizes):
        import net_rig

        class Pieces:
            size = sum(sizes)

            def __iter__(self):
                return (bytes([65 + index]) * size for index, size in enumerate(sizes))

        http = net_rig.client()
        await net_rig.fetch(http, url, "POST", body="café 你好".encode())
        await net_rig.fetch(http, url, "POST")
        await net_rig.fetch(http, url, "POST", body=Pieces())
        Pieces.size += 1
        return await net_rig.fetch(http, url, "POST", body=Pieces())

    sizes = [0, 1, 4095, 4096, 10, 8193, 0, 600_000, 3]
    server = serve(tls=tls)
    if tls:
        store("/flash/ca.pem", server.ca_pem.encode())

    assert run(post, server.origin + "/a b/é?q=1#part", sizes)["error"] == "request"
    text, empty, pieces = server.requests[:3]
    assert (text.path, text.body) == ("/a%20b/%C3%A9?q=1", TEXT)
    assert text.headers["host"] == f"127.0.0.1:{server.port}"
    assert empty.headers["content-length"] == "0"
    assert pieces.body == b"".join(bytes([65 + index]) * size for index, size in enumerate(sizes))


def test_text_cannot_become_a_header_or_a_second_request(run, serve):
    async def attempt(url):
        import net_rig

        http = net_rig.client()
        bad = [
            {"Key": "secret\r\nEvil: 1"},
            {"Key": "secret\n"},
            {"Key": "secret\0"},
            {"Key: secret\r\nEvil": "1"},
            {"": "secret"},
            {"content-length": "0"},
            {"Key": "secret" * 3000},
        ]
        results = []
        for headers in bad:
            results.append(await net_rig.fetch(http, url, headers=headers))
        results.append(await net_rig.fetch(http, url, "GET / HTTP/1.1\r\nEvil:"))
        await net_rig.fetch(http, url + "/x HTTP/1.1\r\nEvil: 1")
        return results

    server = serve()
    results = run(attempt, server.origin)

    assert {result["error"] for result in results} == {"request"}
    assert "secret" not in str(results)
    assert [request.path for request in server.requests] == ["/x%20HTTP/1.1%0D%0AEvil:%201"]
