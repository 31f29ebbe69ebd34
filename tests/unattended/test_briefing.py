"""A briefing each morning, from a search and a feed."""

import gzip
import json

from tests.harness.model_server import call, say
from tests.harness.raw_server import RawServer, answer
from tests.harness.search_services import Brave
from tests.harness.time_travel import jump_to, wake_at

REQUEST = "Brief me each morning from the news and these feeds."
FEED = """<?xml version="1.0" encoding="GBK"?><rss version="2.0"><channel><title>本地</title>
<item><title>今天有雨</title><link>https://news.test/rain</link></item></channel></rss>"""


def test_two_mornings(owner, device, model):
    feed = answer(gzip.compress(FEED.encode("gbk")), "text/xml", content_encoding="gzip")
    with Brave() as search, RawServer(feed, feed) as site:
        search.set_on(device)
        jump_to(device, "2030-05-01T06:00Z")
        [setting] = owner.examples("news_briefing", FEED=site.origin)
        other = {"tool": "web_search", "args": {"query": "tides"}}
        setting["allow"].insert(0, other)
        [asked] = owner.requests(REQUEST, "news_briefing", call("schedule", **setting))
        assert all(source in asked for source in ("“tides”", "world news today", site.origin))
        [job] = owner.jobs.all()
        reading = [call(each["tool"], **each["args"]) for each in setting["allow"]]

        model.script(*reading, say("- Storms\n- Rain\n<keep>Told: storms, rain</keep>"))
        jump_to(device, "2030-05-01T07:00Z")
        assert owner.jobs.settled(job)["last_result"] == "ok"
        owner.assert_nothing_failed()
        found, items = (json.loads(r["messages"][-1]["content"]) for r in model.requests[-2:])
        assert found["results"][0]["title"] == "Tides & storms 1"
        assert items["items"][0]["title"] == "今天有雨"
        device.wait_for(lambda: owner.reads()[-1] == "- Storms\n- Rain")

        model.script(*reading, say("NO_REPORT"))
        wake_at(device, "2030-05-02T07:20Z")
        assert owner.jobs.settled(job, 2)["last_detail"] == "Nothing to report."
        owner.assert_nothing_failed()
        opening = json.dumps(model.requests[-1 - len(reading)]["messages"])
        assert "Told: storms, rain" in opening and "Tides" not in opening
        assert owner.reads()[-1] == "- Storms\n- Rain" and len(search.queries) == 4
