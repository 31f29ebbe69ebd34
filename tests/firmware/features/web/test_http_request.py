"""http_request, from the model's call to a light that is off."""

import gzip
import json

import pytest

from tests.harness.home_assistant import TOKEN, HomeAssistant
from tests.harness.model_server import call, say
from tests.harness.raw_server import RawServer, answer

IT = "{{secret:home}}"
BEARER = {"Authorization": "Bearer " + IT}
KITCHEN = {"entity_id": "light.kitchen"}


@pytest.fixture
def home(device):
    with HomeAssistant() as home:
        assert device.request("secret", op="set", name="home", value=TOKEN, hosts=[home.host])["ok"]
        yield home


def test_a_method_at_a_host_is_allowed_after_seeing_what_is_sent(device, model, home):
    device.configure_model(model.url)
    url = home.origin + "/api/services/light/turn_off"
    off = call("http_request", url=url, method="POST", headers=BEARER, json=KITCHEN)
    model.script(off, off, call("http_request", url=url, method="DELETE"), say("Off"))
    request_id = device.submit("Turn off the kitchen light")
    asked = device.wait_for_state(state="waiting_user")["approval"]
    sent = f'POST {url}\nauthorization: Bearer {IT}\n{{"entity_id":"light.kitchen"}}'
    assert (asked["summary"], asked["grant"]) == (sent, f"http_request POST {home.host}")
    assert home.connections == 0
    device.request("approval", id=asked["id"], allow=True, scope="chat")
    other = device.wait_for_state(state="waiting_user", steps=3)["approval"]
    assert other["grant"] == f"http_request DELETE {home.host}"
    device.request("approval", id=other["id"], allow=False)
    receipts = device.finish(request_id)["receipts"]
    assert home.states["light.kitchen"] == "off" and len(home.requests) == 2
    told = f"Sent POST to {home.host}/api/services/light/turn_off, which accepted it"
    assert [each["text"] for each in receipts] == [told] * 2
    result = json.loads(model.requests[1]["messages"][-1]["content"])
    assert (result["status"], json.loads(result["text"])[0]["state"]) == (200, "off")
    assert TOKEN not in json.dumps(model.requests[-1]["messages"]) + str(device.log)


def test_after_outside_text_a_new_body_is_shown_in_spite_of_a_grant(device, model):
    device.configure_model(model.url)
    key = "ghp_a1B2c3D4e5F6g7H8i9J0k1L2"
    with RawServer() as site:
        named = call("http_request", url=site.origin, body="token {{secret:token_2_of_the_house}}")
        device.request(
            "secret", op="set", name="token_2_of_the_house", value=TOKEN, hosts=[site.origin]
        )
        model.script(named, call("http_request", url=site.origin, body=key), say("Done"))
        request_id = device.submit("Tell the site")
        first = device.wait_for_state(state="waiting_user")["approval"]
        assert first["summary"].endswith("token {{secret:token_2_of_the_house}}")
        device.request("approval", id=first["id"], allow=True, scope="always")
        second = device.wait_for_state(state="waiting_user", steps=2)["approval"]
        assert key in second["summary"] and "may have steered it" in second["summary"]
        device.request("approval", id=second["id"], allow=False)
        device.finish(request_id)
        assert len(site.requests) == 1


def test_read_only_autonomy_refuses_what_acts(device, model):
    device.configure_model(model.url)
    device.request("settings", set={"autonomy": "read_only"})
    with RawServer() as site:
        model.script(call("http_request", url=site.origin, method="PUT"), say("No"))
        device.ask("Change it")
        assert "read-only" in model.requests[1]["messages"][-1]["content"] and not site.connections


def test_a_refusal_has_a_warning_and_a_pasted_key_stays_out_of_the_audit_log(device, model, home):
    device.configure_model(model.url)
    device.request("settings", set={"autonomy": "full"})
    pasted = "ghp_a1B2c3D4e5F6g7H8i9J0k1L2"
    url, headers = home.origin + "/api/services/light/turn_on", {"Authorization": pasted}
    model.script(call("http_request", url=url, headers=headers, json=KITCHEN), say("Done"))
    (receipt,) = device.finish(device.submit("Turn it on"))["receipts"]
    assert receipt["kind"] == "warning" and receipt["text"].endswith("which answered 401")
    audit = device.request("audit")["entries"]
    assert "turn_on" in str(audit) and pasted not in str(audit)


def test_each_way_to_give_a_body_and_to_read_on(device):
    long = "x" + "é" * 5000
    with RawServer(*[answer("", "image/png", 204)] * 4, *[answer(long)] * 3) as site:
        for given in ({"json": [1, "é"]}, {"json": ' [1, "é"]'}, {"body": "a=1", "method": "PUT"}):
            assert device.tool("http_request", url=site.origin, **given)["status"] == 204
        assert device.tool("http_request", url=site.origin, body="", json="")["text"] == ""
        first = device.tool("http_request", url=site.origin)
        rest = device.tool("http_request", url=site.origin, offset=first["next_offset"])
        posted = device.tool("http_request", url=site.origin, method="POST")
    assert first["text"] + rest["text"] == long
    assert "next_offset" not in posted and "only the first" in posted["note"]
    sent = [(r.method, r.headers.get("content-type"), r.body.decode()) for r in site.requests[:4]]
    as_json = ("POST", "application/json", '[1,"é"]')
    assert sent == [as_json, as_json, ("PUT", None, "a=1"), ("GET", None, "")]


def test_a_call_that_is_wrong_sends_nothing(device, home):
    with RawServer() as other:
        for code, given in [
            ("wrong_host", {"url": other.origin, "headers": BEARER}),
            ("wrong_host", {"url": other.origin, "json": {"a": [IT]}}),
            ("wrong_host", {"url": other.origin, "body": IT}),
            ("wrong_host", {"url": f"{other.origin}/?k={IT}"}),
            ("no_such_secret", {"headers": {"a": "{{secret:other}}"}}),
            ("request", {"headers": {"a": "b\r\nHost: c"}}),
            ("request", {"headers": {"a\nb": "c"}}),
            ("request", {"headers": {"Host": "c"}}),
            ("bad_arguments", {"headers": {"a": ["b"]}}),
            ("bad_arguments", {"headers": {"X-HTTP-Method-Override": "DELETE"}}),
            ("bad_arguments", {"body": "a", "json": {}}),
            ("bad_arguments", {"json": "{a"}),
            ("bad_arguments", {"method": "CONNECT"}),
            ("bad_arguments", {"method": "POST", "offset": 5}),
            ("too_large", {"body": "x" * 6001}),
            ("bad_url", {"url": "ftp://" + home.host}),
        ]:
            refused = device.call_tool("http_request", **{"url": home.origin} | given)
            assert refused["err"].startswith(code), given
        assert home.connections == other.connections == 0


def test_only_a_get_follows_a_redirect_and_only_within_the_site(device):
    with RawServer() as other:
        away = answer("", status=307, location=f"{other.origin}/?k={TOKEN}")
        with RawServer(answer("", status=302, location="/b"), away, away) as site:
            device.request("secret", op="set", name="home", value=TOKEN, hosts=[site.origin])
            got = device.tool("http_request", url=site.origin, headers=BEARER)
            posted = device.tool("http_request", url=site.origin, headers=BEARER, body="a")
        assert got["redirect"] == posted["headers"]["location"] == f"{other.origin}/?k={IT}"
        assert [each.path for each in site.requests] == ["/", "/b", "/"]
        assert site.requests[1].headers["authorization"] == "Bearer " + TOKEN
        assert other.connections == 0


def test_an_echo_never_comes_back(device):
    value = "clé-Secrète-0123456789"
    echoes = [
        answer(gzip.compress(value.encode()), content_encoding="gzip"),
        answer(value.encode("latin-1"), "text/plain; charset=latin1"),
        answer(value.encode("gbk"), "text/plain; charset=gbk"),
        answer(value.encode("utf-16")),
        answer(value, "text/plain; charset=latin1"),
        answer(value, status=500, link=value),
        answer(value.replace("é", "?").replace("è", "?")),
    ]
    disguised = [
        answer(value.encode("latin-1"), "text/plain; charset=utf-8"),
        answer(f"<meta charset='{value}'>", "text/html"),
        answer("a", "text/plain; charset=" + value),
        answer("a", content_encoding=value),
        answer("a", "image/" + value),
        answer(value.encode("utf-16-le"), "text/plain; charset=latin1"),
    ]
    with RawServer(*echoes, *disguised) as site:
        device.request("secret", op="set", name="home", value=value, hosts=[site.origin])
        results = [device.call_tool("http_request", url=site.origin) for _ in echoes + disguised]
    assert [each["result"]["text"] for each in results[: len(echoes)]] == [IT] * len(echoes)
    for each in results:
        assert IT in str(each) and "0123" not in str(each).replace("\\x00", ""), each


def test_a_post_keeps_its_status_when_its_answer_cannot_be_read(device):
    with RawServer(*[answer(b"\x82\xa0", "text/plain; charset=Shift_JIS")] * 2) as site:
        posted = device.tool("http_request", url=site.origin, method="POST")
        got = device.call_tool("http_request", url=site.origin)
    assert posted["status"] == 200 and "shift_jis" in posted["note"]
    assert got["err"].startswith("unknown_charset") and "shift_jis" in got["err"]


def test_a_script_uses_the_same_secrets_and_decoding(device, home):
    body = gzip.compress(f"温度 {TOKEN}".encode("gbk"))
    with RawServer(answer(body, "text/plain; charset=GB2312", content_encoding="gzip")) as site:
        source = f"""import claw
url = "{home.origin}/api/services/light/toggle"
print(claw.http.request("post", url, json={KITCHEN}, headers={BEARER})["status"])
print(claw.http.get("{site.origin}")["text"])"""
        hosts = ["http:" + home.host, "http:" + site.origin.partition("://")[2]]
        output = device.tool("script_run", source=source, permissions=hosts)["output"]
    assert output.split() == ["200", "温度", IT] and home.states["light.kitchen"] == "off"
