"""What reading the web costs, in a Tab5's time."""

import gzip

from tests.bench.bench_device_time import model as model
from tests.bench.bench_device_time import slow_down as slow_down
from tests.bench.paced import busy_ms
from tests.harness.raw_server import RawServer, answer
from tests.harness.search_services import Searxng

ROW = '<li class="row"><a href="/news/1"><span>今天的溫度與天气</span> &amp; more</a></li>\n'
PAGE = "<meta charset=gbk><script>" + "var a = 1;\n" * 10_000 + "</script>" + ROW * 1000
ITEM = (
    "<item><title>A storm is coming</title><link>https://news.test/storm</link>"
    "<pubDate>Thu, 01 Jan 2026 07:00:00 GMT</pubDate><category>Weather</category><description>"
    + "&lt;p&gt;Winds of &lt;b&gt;90 km/h&lt;/b&gt; are on their way.&lt;/p&gt;" * 40
    + "</description></item>"
)


def test_reading(slow_down):
    answers = {
        "A GBK page in gzip": answer(
            gzip.compress(PAGE.encode("gbk")), "text/html", content_encoding="gzip"
        ),
        "A feed's first part": answer(f"<rss><channel>{ITEM * 50}</channel></rss>"),
        "2 MB of a gzip bomb": answer(
            gzip.compress(b"<script>" + bytes(9_000_000)), "text/html", content_encoding="gzip"
        ),
    }
    paced = slow_down()
    with RawServer(answer("First"), *answers.values()) as site, Searxng() as service:
        service.set_on(paced.device)
        paced.device.tool("web_fetch", url=site.origin)
        calls = {name: ("web_fetch", {"url": site.origin}) for name in answers}
        for name, (tool, arguments) in (
            calls | {"A search": ("web_search", {"query": "a"})}
        ).items():
            with paced.recording() as turns:
                paced.device.tool(tool, **arguments)
            paced.report(name, busy_ms(turns), "ms of CPU", turns, at_most=5000)
            paced.report_stall(name[0].lower() + name[1:], turns)
