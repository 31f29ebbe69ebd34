import json

import pytest

from tests.harness.model_server import call, say
from tests.harness.raw_server import RawServer

PAGE = """<!DOCTYPE html><html><head><title>Caf&eacute;</title><style>p > b {}</style>
<SCRIPT>if (a < b) alert("</p>")</SCRIPT></head><body><!-- <p>hidden</p> -->
<h1 id="a">Menu   &amp; 价格</h1><p>Tea <b>3</b>&nbsp;&#x20AC;, un<i>sweet</i> &bogus; 1 < 2</p>
<table><tr><td>a</td><td>b</td></tr></table></body></html>"""
TEXT = "Café\nMenu & 价格\nTea 3 €, unsweet &bogus; 1 < 2\na b"


def answer(body, kind="text/plain", status=200, location=None):
    body = body.encode() if isinstance(body, str) else body
    head = f"HTTP/1.1 {status} X\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n"
    return (head + (f"Location: {location}\r\n" if location else "") + "\r\n").encode() + body


def test_html_gives_the_same_text_however_it_is_split(micropython):
    def extract(page):
        from system.html_text import HtmlText

        data, results = page.encode(), set()
        for size in (1, 2, 3, 7, 13, 4096):
            html = HtmlText()
            pieces = [html.feed(data[at : at + size]) for at in range(0, len(data), size)]
            results.add(b"".join(pieces + [html.feed(b"")]).decode())
        return list(results)

    assert micropython(extract, PAGE) == [TEXT]


def test_nothing_is_fetched_until_a_person_allows_that_site(device, model):
    device.configure_model(model.url)
    with RawServer(answer(PAGE, "text/html")) as site, RawServer() as other:
        steps = [call("web_fetch", url=each.origin + "/menu?q=1") for each in (site, site, other)]
        model.script(*steps, say("Done"))
        request_id = device.submit("Read the menu")
        first = device.wait_for_state(state="waiting_user")["approval"]
        assert (first["summary"], site.connections) == (f"Fetch {site.origin}/menu?q=1", 0)
        device.request("approval", id=first["id"], allow=True, scope="chat")
        second = device.wait_for_state(state="waiting_user", steps=3)["approval"]
        device.request("approval", id=second["id"], allow=False)
        device.finish(request_id)
        assert (len(site.requests), other.connections) == (2, 0)
        assert "authorization" not in site.requests[0].headers
    assert json.loads(model.requests[1]["messages"][-1]["content"])["text"] == TEXT


def test_a_redirect_is_followed_only_within_the_site(device):
    with RawServer() as other:
        hops = answer("", status=302, location="/b"), answer("", status=301, location=other.origin)
        with RawServer(*hops) as site:
            assert device.tool("web_fetch", url=site.origin)["redirect"] == other.origin + "/"
            assert [request.path for request in site.requests] == ["/", "/b"]
        assert other.connections == 0


def test_a_long_page_comes_in_parts_of_whole_characters(device):
    text = "x" + "你好" * 2000
    with RawServer(*[answer(text)] * 4) as site:
        parts = [device.tool("web_fetch", url=site.origin)]
        while "next_offset" in parts[-1]:
            parts.append(device.tool("web_fetch", url=site.origin, offset=parts[-1]["next_offset"]))
    assert "".join(part["text"] for part in parts) == text


@pytest.mark.parametrize(
    ("answers", "code"),
    [
        ([answer("Gone", status=404)], "http_404"),
        ([answer(b"\x89PNG", "image/png")], "not_text"),
        ([answer(b"caf\xe9 au lait")], "not_text"),
        ([answer("", status=302, location="/")] * 6, "redirect_loop"),
        ([answer("<script>" + "x" * 3_000_000, "text/html")], "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(device, answers, code):
    with RawServer(*answers) as site:
        assert device.call_tool("web_fetch", url=site.origin)["err"].startswith(code)


def test_only_web_addresses_are_taken(device):
    assert device.call_tool("web_fetch", url="file:///flash/ca.pem")["err"].startswith("bad_url")
