import gzip
import json
import random
import zlib

from tests.harness.model_server import call, say
from tests.harness.raw_server import RawServer, answer

PAGE = """<!DOCTYPE html><html><head><title>Caf&eacute;</title><style>p > b {}</style>
<SCRIPT>if (a < b) alert("</p>")</SCRIPT></head><body><!-- <p>hidden</p> -->
<h1 id="a">Menu   &amp; 价格</h1><p>Tea <b>3</b>&nbsp;&#x20AC;, un<i>sweet</i> &bogus; 1 < 2</p>
<table><tr><td>a</td><td>b</td></tr></table></body></html>"""
TEXT = "Café\nMenu & 价格\nTea 3 €, unsweet &bogus; 1 < 2\na b"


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


def test_what_cannot_be_read_is_named(device):
    packed = gzip.compress(b"Tea and coffee")
    for said, answers in [
        ("http_404: the site refused. It said: Gone", [answer("Gone", status=404)]),
        ("http_403", [answer(b"\x89PNG", "image/png", 403)]),
        ("not_text", [answer(b"\x89PNG", "image/png")]),
        ("declares no other character set", [answer(b"caf\xe9 au lait")]),
        ("“shift_jis”", [answer("<meta charset=Shift_JIS>", "text/html")]),
        ("“br”", [answer("a", content_encoding="br")]),
        ("damaged", [answer(packed[:-10], content_encoding="gzip")]),
        ("damaged", [answer(packed[:-8] + bytes(8), content_encoding="gzip")]),
        ("over 64 gzip members", [answer(packed * 65, content_encoding="gzip")]),
        ("redirect_loop", [answer("", status=302, location="/")] * 6),
    ]:
        with RawServer(*answers) as site:
            assert said in device.call_tool("web_fetch", url=site.origin)["err"]


def test_a_page_is_read_in_its_own_character_set_however_it_is_packed(device):
    page = "<meta charset=gbk><p>温度 與 café</p>".encode("gbk")
    flushing = zlib.compressobj(wbits=31)
    flushed = [flushing.compress(bytes([b])) + flushing.flush(zlib.Z_SYNC_FLUSH) for b in page]
    packings = [
        ("identity", page),
        ("gzip", gzip.compress(page)),
        ("GZIP", gzip.compress(page[:22]) + gzip.compress(page[22:]) + bytes(3)),
        ("x-gzip", b"".join(flushed) + flushing.flush()),
        ("deflate", zlib.compress(page)),
        ("deflate", zlib.compress(page, wbits=-15)),
        ("deflate, gzip", gzip.compress(zlib.compress(page))),
    ]
    answers = [answer(data, "text/html", content_encoding=coding) for coding, data in packings]
    answers.append(answer(gzip.compress("温度 與 café".encode()), "application/gzip"))
    with RawServer(*answers) as site:
        found = [device.tool("web_fetch", url=site.origin)["text"] for _ in answers]
    assert found == ["温度 與 café"] * len(answers)


def test_a_long_packed_page_is_read_to_its_end(device):
    text = random.Random(1).randbytes(150_000).hex()
    with RawServer(*[answer(gzip.compress(text.encode()), content_encoding="gzip")] * 2) as site:
        assert device.tool("web_fetch", url=site.origin, offset=297_000)["text"] == text[297_000:]
        assert "next_offset" in device.call_tool("web_fetch", url=site.origin, offset=10**6)["err"]


def test_a_page_over_2_mb_gives_its_start_and_a_bomb_is_no_worse(device):
    start = b"<h1>The start</h1><script>"
    bomb = gzip.compress(gzip.compress(start + bytes(50_000_000), 1))
    pages = answer(start + b"x" * 3_000_000, "text/html")
    with RawServer(pages, answer(bomb, "text/html", content_encoding="gzip, gzip")) as site:
        for _ in range(2):
            page = device.tool("web_fetch", url=site.origin)
            assert page["text"] == "The start" and "first 2 MB" in page["note"]


def test_a_feed_comes_as_items_in_parts(device):
    about = f"<description>{'word ' * 99}</description>"
    items = "".join(
        f"<item><title>Été {n}</title><link>/{n}</link>{about}</item>" for n in range(30)
    )
    feed = f'<?xml version="1.0" encoding="ISO-8859-1"?><rss><channel><title>Un</title>{items}'
    served = answer(feed.encode("latin-1"), "application/octet-stream")
    with RawServer(*[served] * 4) as site:
        parts = [device.tool("web_fetch", url=site.origin)]
        while "next_offset" in parts[-1]:
            parts.append(device.tool("web_fetch", url=site.origin, offset=parts[-1]["next_offset"]))
    found = [(item["title"], item["link"]) for part in parts for item in part["items"]]
    assert found == [(f"Été {n}", f"{site.origin}/{n}") for n in range(30)]
    assert [part["title"] for part in parts] == ["Un"] * 3
    assert parts[0]["items"][0]["summary"].endswith("…")


def test_a_feed_cannot_spell_a_secret(device):
    value = "abcd-0123456789"
    spelt = "".join(f"&#{ord(each)};" for each in value)
    item = f"<title>{'x' * 190}{spelt}</title><link>/{spelt}</link><pubDate>{spelt}</pubDate>"
    with RawServer(answer(f"<rss><item>{item}</item>")) as site:
        device.request("secret", op="set", name="it", value=value, hosts=[site.origin])
        (found,) = device.tool("web_fetch", url=site.origin)["items"]
    assert found["date"] == "{{secret:it}}" and "abcd" not in str(found)


def test_only_web_addresses_are_taken(device):
    assert device.call_tool("web_fetch", url="file:///flash/ca.pem")["err"].startswith("bad_url")
