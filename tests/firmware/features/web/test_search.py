"""web_search with each service, and the ways to choose one."""

import json

from tests.harness.at import terminal
from tests.harness.model_server import call, say
from tests.harness.raw_server import RawServer, answer
from tests.harness.search_services import KEY, PAGES, Brave, Searxng, Tavily

FOUND = [dict(zip(("title", "url", "snippet"), page)) for page in PAGES]


def test_each_service_gives_the_same_results(device):
    query = "tides & 天气 #1+2"
    for kind in (Brave, Tavily, Searxng):
        with kind() as service:
            service.set_on(device)
            assert device.tool("web_search", query=query) == {"results": FOUND[:5]}
            assert device.tool("web_search", query=query, count=10) == {"results": FOUND[:10]}
            service.pages = []
            assert device.tool("web_search", query=query) == {"results": []}
            assert service.queries == [query] * 3


def test_each_failure_says_what_to_do(device):
    def error(query="tides"):
        return device.call_tool("web_search", query=query)["err"]

    assert error().startswith("not_set_up") and "Settings > AI services > Web search" in error()
    for kind in (Brave, Tavily):
        with kind() as service:
            service.set_on(device, api_key="another-key")
            assert "must enter a valid key" in error()
    with Searxng() as service:
        service.set_on(device)
        service.next = [(200, {"results": [], "unresponsive_engines": [["bing", "timeout"]]})]
        service.next += [(200, "<html>"), (200, []), (502, "")]
        codes = [error().partition(":")[0] for _ in range(4)]
        assert codes == ["unavailable", "protocol", "protocol", "http_502"]
        service.formats = ("html",)
        assert "add json to search.formats" in error()
        assert error(" ").startswith("bad_arguments") and "50 words" in error("a " * 51)


def test_it_waits_out_a_rate_limit_and_never_repeats_its_key(device):
    with Brave([(KEY, "https://a.test/" + KEY, KEY), ("Mail", "mailto:a@b.test", "")]) as service:
        service.set_on(device)
        service.next = [(429, {"type": "ErrorResponse"})]
        (found,) = device.tool("web_search", query="tides")["results"]
        service.next = [(400, "Bad key " + KEY)]
        refused = device.call_tool("web_search", query="tides")["err"]
    assert found["snippet"] == "{{secret:search_key}}" and "Bad key" in refused
    assert KEY not in str([found, refused, device.request("search_config"), device.log])
    stored = device.simulator.state.flash.read_bytes()
    assert b"search_provider" in stored and KEY.encode() not in stored


def test_a_key_never_follows_to_another_server(device):
    with Brave() as service, Brave() as other:
        service.set_on(device)
        for change in ({"base_url": other.origin}, {"provider": "tavily"}, {"provider": "bing"}):
            assert device.request("search_config", **change)["type"] == "error"
        device.request("search_config", count=2)
        device.power_cycle()
        assert device.tool("web_search", query="tides")["results"] == FOUND[:2]
        assert not device.request("search_config", provider="off")["has_key"]


def test_at_commands_set_it(device):
    def shown(name, key, count):
        return [f"search={name}", f"key={key}", f"count={count}", "OK"]

    with Tavily() as service, Searxng() as own:
        service.set_on(device, api_key="an-old-key")
        with terminal(device) as at:
            assert at(f"cfg,search,{KEY},3") == at("cfg,search") == shown("tavily", "set", 3)
            assert json.loads(at('cap,web_search,{"query":"a"}')[0])["results"] == FOUND[:3]
            for wrong in ("brave", "k,0", "k,1,2", ",3", "searxng,nowhere"):
                assert at("cfg,search," + wrong)[-1] == "ERROR:1"
            assert at(f"cfg,search,SearXNG,{own.origin}/search") == shown("searxng", "not set", 3)
            assert json.loads(at('cap,web_search,{"query":"b"}')[0])["results"] == FOUND[:3]
            assert at("cfg,search,brave,a-key,1") == shown("brave", "set", 1)
            assert at("cfg,search,clear") == shown("off", "not set", 1)
        assert (service.queries, own.queries) == (["a"], ["b"])


def test_a_job_reads_the_searches_and_feeds_that_its_prompt_names(device, model):
    device.configure_model(model.url)
    feed = answer("<rss><item><title>Storm</title></item></rss>")
    with Brave() as service, RawServer(feed, feed) as one, RawServer(feed) as two:
        service.set_on(device)
        urls = [one.origin + "/a", one.origin + "/b", two.origin + "/a"]
        calls = [("web_search", {"query": query}) for query in ("world news", "Paris weather")]
        calls += [("web_fetch", {"url": url}) for url in urls]
        allow = [{"tool": tool, "args": args} for tool, args in calls]
        prompt = "Search for world news and Paris weather, and read " + " ".join(urls)
        job = device.tool(
            "schedule", action="add", cron_expr="0 7 * * *", prompt=prompt, allow=allow
        )
        steered = call("web_search", query="door 4471")
        model.script(*[call(tool, **args) for tool, args in calls], steered, say("A storm"))
        device.tool("schedule", action="run", id=job["id"])
        device.wait_for(lambda: model.steps_left == 0)
    results = [each["content"] for each in model.requests[-1]["messages"] if each["role"] == "tool"]
    assert ["Storm" in each for each in results[2:5]] == [True] * 3
    assert service.queries == ["world news", "Paris weather"] and results[5].startswith("denied")


def test_results_are_outside_text(device, model):
    device.configure_model(model.url)
    with Tavily() as service:
        service.set_on(device)
        model.script(*[call("web_search", query=q) for q in ("tides", "door 4471")], say("Done"))
        request_id = device.submit("Search for tides")
        asked = device.wait_for_state(state="waiting_user")["approval"]
        assert (asked["summary"], asked["grant"]) == ("Search Tavily for “tides”", "web_search")
        device.request("approval", id=asked["id"], allow=True, scope="always")
        again = device.wait_for_state(state="waiting_user", steps=2)["approval"]
        assert "has read search results" in again["summary"]
        device.request("approval", id=again["id"], allow=False)
        device.finish(request_id)
    assert service.queries == ["tides"]
    assert json.loads(model.requests[1]["messages"][-1]["content"])["results"] == FOUND[:5]


def test_the_owner_sets_it_on_the_screen(screen):
    with Tavily() as service:
        screen.open("Settings")
        screen.tap("AI services")
        screen.tap("Web search")
        screen.tap("Tavily")
        screen.tap("Save")
        screen.wait_for_text("Tavily needs its API key.")
        screen.tap("Key")
        screen.keys(KEY)
        screen.tap("https://api.tavily.com")
        screen.keys(service.origin)
        assert not screen.findings()
        screen.tap("Save")
        screen.wait_for_text("Web search")
        assert screen.shows("Tavily")
        assert screen.device.tool("web_search", query="tides", count=1)["results"] == FOUND[:1]
