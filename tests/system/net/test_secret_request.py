"""Where a named secret may go, and that it does not come back."""

import base64
import html
import json
from urllib.parse import parse_qs, quote, quote_plus

from tests.harness.raw_server import RawServer

VALUE = 'MARK/+"é<&\\ 0123456789'


async def send(value, hosts, requests):
    import socket

    from system import files
    from system.errors import Failure
    from system.events import Events
    from system.net import HttpClient, Resolver, parse_url
    from system.net.secret_request import SecretRequest
    from system.secrets import Secrets

    files.make_folders("/flash/system")
    Secrets(Events()).set("it", value, hosts)
    secrets, results = Secrets(Events()), []
    http = HttpClient(Resolver(socket.getaddrinfo), None, lambda: True)
    for url, headers, body, may in requests:
        try:
            request = SecretRequest(http, secrets, "POST", parse_url(url), headers, body, 9000, may)
            async with request as answer:
                data = b""
                while piece := await answer.read():
                    data += piece
                results.append([answer.headers, data.decode()])
        except Failure as error:
            results.append(error.code)
    return results


def test_it_is_filled_in_as_its_place_needs(micropython):
    it = "{{secret:it}}"
    with RawServer() as site:
        requests = [
            (f"{site.origin}/?k={it}", {"X-Key": "Bearer " + it}, it + it, True),
            (site.origin, {"Content-Type": "application/json"}, json.dumps({"k": it}), True),
            (site.origin, {"content-type": "application/x-www-form-urlencoded"}, "k=" + it, True),
        ]
        micropython(send, VALUE.replace("é", ""), [site.origin], requests)
    plain, as_json, as_form = site.requests
    value = VALUE.replace("é", "")
    assert parse_qs(plain.path[2:]) == parse_qs(as_form.body.decode()) == {"k": [value]}
    assert (plain.headers["x-key"], plain.body.decode()) == ("Bearer " + value, value * 2)
    assert json.loads(as_json.body) == {"k": value}


def test_a_refused_call_sends_nothing(micropython):
    it = "{{secret:it}}"
    with RawServer() as site, RawServer() as other:
        requests = [
            (f"{other.origin}/{it}", {}, None, True),
            (other.origin, {"X-Key": it}, None, True),
            (other.origin, {}, it, True),
            (site.origin, {}, it, False),
            (site.origin, {}, "{{secret:other}}", True),
            (site.origin, {}, "{{secret:it", True),
            (site.origin, {}, it * 17, True),
        ]
        codes = micropython(send, VALUE, [site.origin], requests)
    assert codes == ["wrong_host"] * 3 + ["forbidden", "no_such_secret"] + ["bad_request"] * 2
    assert site.connections == other.connections == 0


def test_a_host_is_matched_whole_and_plain_http_stays_on_the_lan(micropython):
    def allowed(hosts, urls):
        from system import files
        from system.errors import Failure
        from system.events import Events
        from system.net import parse_url
        from system.secrets import Secrets

        files.make_folders("/flash/system")
        secrets, found = Secrets(Events()), []
        secrets.set("it", "value", hosts)
        for url in urls:
            try:
                secrets.value_for("it", parse_url(url))
                found.append(url)
            except Failure:
                pass
        return found

    hosts = ["https://API.a.test/v1", "b.test:443", "c.test:8080", "home.local", "192.168.1.5"]
    good = ["https://api.a.test", "https://b.test", "http://c.test:8080", "http://home.local:8123"]
    bad = ["http://api.a.test", "https://a.test", "https://x.api.a.test", "https://api.a.test.x"]
    bad += ["http://b.test:443", "https://b.test:8", "https://c.test", "http://192.168.1.50"]
    assert micropython(allowed, hosts, good + bad) == good


def test_an_echo_is_scrubbed_however_it_is_written_or_cut(micropython):
    echoes = [VALUE, quote(VALUE), quote_plus(VALUE), html.escape(VALUE), json.dumps(VALUE)[1:-1]]
    coded = [base64.b64encode(f"{'u:x'[:n]}{VALUE}!".encode()).decode() for n in range(3)]
    body = " ".join(echoes + coded).encode()
    head = f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\nX-Echo: {quote(VALUE)}\r\n\r\n"
    pieces = [head.encode()] + [body[at : at + 5] for at in range(0, len(body), 5)]
    with RawServer(pieces) as site:  # The request need not hold it: a site may list past ones.
        ((headers, text),) = micropython(send, VALUE, ["127.0.0.1"], [(site.origin, {}, "", False)])
    assert headers["x-echo"] == "{{secret:it}}"
    words = text.split()
    assert words[:5] == ["{{secret:it}}"] * 5
    assert all("{{secret:it}}" in word and len(word) < 22 for word in words[5:]) and len(words) == 8
