"""Signing in to the official SDK's server, from a phone."""

import json
import ssl
from urllib.parse import parse_qsl, urlsplit
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from tabclaw.paths import TREE
from tests.firmware.features.mcp_client.authority import GuardedServer
from tests.harness.lan import Lan
from tests.harness.time_travel import jump_to

METADATA = "/.well-known/oauth-authorization-server"


@pytest.fixture
def server(device, request):
    server = GuardedServer(**getattr(request, "param", {}))
    device.request("mcp_server", op="add", name="home", url=server.url)
    yield server
    server.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def answer_of(device, server, **client):
    """Does as a browser would, up to the service's redirect. Gives that, and a way to post it."""
    page, _, key = device.request("mcp_server", op="sign_in", name="home", **client)[
        "url"
    ].partition("#")
    context = ssl.create_default_context(cadata=device.request("certificate")["pem"])

    def post(step, fields):
        try:
            return json.load(
                urlopen(Request(page + step, json.dumps(fields).encode()), context=context)
            )
        except OSError as refusal:
            return json.load(refusal)

    assert post("/start", {"key": "guess"})["err"] == "not_found"
    urlopen(post("/start", {"key": key})["url"]).close()
    answer = dict(parse_qsl(urlsplit(server.provider.consents["Allow"]).query))
    return answer, lambda fields: post("/finish", fields)


def sign_in(device, server, **client):
    answer, finish = answer_of(device, server, **client)
    assert finish(answer) == {"name": "home"}


def is_signed_in(device):
    return device.request("mcp_server")["servers"][0]["signed_in"]


def refusal(device):
    return device.call_tool("mcp_home_add", a=1, b=1)["err"]


def test_a_phone_signs_in_by_the_code_on_the_screen(device, screen, server, phone):
    def scan():
        screen.wait_for_text("/oauth#")
        assert screen.findings() == []
        phone.goto(next(text for text in screen.texts() if "/oauth#" in text))
        press(phone, "Continue")

    assert "wants a sign-in" in refusal(device)
    screen.open("Settings")
    screen.scroll_to("Tool servers")
    for target in ("Tool servers", "home", "Sign in"):
        screen.tap(target)
    scan()
    phone.get_by_text("Deny").click()
    expect(phone.get_by_text("access_denied")).to_be_visible()
    screen.tap("Try again")
    scan()
    phone.get_by_text("Allow").click()
    expect(phone.get_by_role("heading")).to_have_text("Signed in")
    screen.tap("Done")
    assert device.tool("mcp_home_add", a=2, b=3) == {"text": "5"}
    assert server.token_requests[0]["resource"] == server.url
    device.wait_for(lambda: device.request("channels")["lan"] is None)
    screen.tap("Sign out")
    device.wait_for(lambda: not server.provider.refresh)
    assert "wants a sign-in" in refusal(device)


def test_the_web_ui_signs_in_where_only_loopback_may_be_redirected_to(device, server, phone):
    server.provider.takes_only_loopback = True
    lan = Lan(device)
    phone.goto(lan.url + "/static/icon.svg")
    phone.evaluate("token => localStorage.token = token", lan.token)
    phone.goto(lan.url + "/#servers")
    press(phone, "New server")
    phone.get_by_label("Name").fill("Shed")
    phone.get_by_label("Address").fill(server.url)
    press(phone, "Save")
    press(phone, "Sign in")
    with phone.context.expect_page() as opened:
        press(phone, "Continue")
    phone.get_by_label("Address").fill(opened.value.get_by_text("Allow").get_attribute("href"))
    press(phone, "Finish")
    press(phone, "Back to tabclaw")
    phone.get_by_text("Signed in").click()
    press(phone, "Test")
    expect(phone.get_by_role("status")).to_contain_text("4 tools and resources")


def test_tokens_are_sealed_renewed_and_given_up(device, server):
    def renewals():
        return sum(each["grant_type"] == "refresh_token" for each in server.token_requests)

    jump_to(device, "2030-05-01T06:00Z")
    sign_in(device, server)
    server.provider.access.clear()  # Withdrawn early.
    assert device.tool("mcp_home_add", a=1, b=2) == {"text": "3"} and renewals() == 1
    device.power_cycle()
    jump_to(device, "2030-05-01T08:00Z")
    server.answers["/token"] = 503, {"error_description": server.provider.issued[-1]}, {}
    assert "not renewed" in refusal(device) and "[token]" in refusal(device)
    del server.answers["/token"]
    assert device.tool("mcp_home_add", a=1, b=2) == {"text": "3"} and renewals() == 2
    assert all(each["resource"] == server.url for each in server.token_requests)

    told = device.simulator.state.flash.read_bytes() + str(device.log).encode()
    assert not any(secret.encode() in told for secret in server.provider.issued)
    server.provider.access.clear()
    server.provider.refresh.clear()
    assert "wants a sign-in" in refusal(device) and not is_signed_in(device)

    sign_in(device, server)
    device.request("mcp_server", op="add", name="home", url=server.url + "/other")
    assert not is_signed_in(device)
    device.wait_for(lambda: not server.provider.refresh)


def test_a_later_sign_in_asks_for_the_rights_that_were_missed(device, server):
    sign_in(device, server)
    challenge = {"WWW-Authenticate": 'Bearer error="insufficient_scope", scope="locks"'}
    server.answers["/mcp"] = 403, {}, challenge
    assert "for more rights" in refusal(device)
    del server.answers["/mcp"]
    sign_in(device, server)
    [token] = server.provider.access.values()
    assert token.scopes == ["home", "locks", "offline_access"]


@pytest.mark.parametrize("server", [{"registers": False}], indirect=True)
def test_a_client_that_the_owner_has_registered(device, screen, server):
    from mcp.shared.auth import OAuthClientInformationFull

    lan = Lan(device)
    refused = device.request("mcp_server", op="sign_in", name="home")
    assert refused["err"] == "needs_client" and lan.url + "/oauth/callback" in refused["detail"]
    server.provider.clients["my app"] = OAuthClientInformationFull(
        client_id="my app",
        client_secret="a:b&c",
        redirect_uris=[lan.url + "/oauth/callback"],
        token_endpoint_auth_method="client_secret_basic",
        scope="home offline_access",
    )
    screen.open("Settings")
    screen.scroll_to("Tool servers")
    for target in ("Tool servers", "home", "Sign in"):
        screen.tap(target)
    screen.find("Continue")
    screen.keys("typo")
    screen.find("typo")
    screen.tap("Continue")
    screen.wait_for_text("/oauth#")
    sign_in(device, server, client_id="my app", client_secret="a:b&c")
    sign_in(device, server)  # It is remembered.
    assert device.tool("mcp_home_add", a=1, b=2) == {"text": "3"}


def test_a_wrong_answer_or_an_unsafe_service_gets_no_code(device, server):
    answer, finish = answer_of(device, server)
    assert finish(answer | {"state": "other"})["err"] == "not_found"
    assert "not from the service" in finish(answer | {"iss": server.origin + "/"})["detail"]
    assert finish(answer)["err"] == "not_found"

    sound = json.load(urlopen(server.origin + METADATA))
    promise = {"authorization_response_iss_parameter_supported": True}
    server.answers = {METADATA: (200, sound | promise, {})}
    answer, finish = answer_of(device, server)
    del answer["iss"]
    assert "not from the service" in finish(answer)["detail"]
    elsewhere = {"resource": server.origin + "/mail", "authorization_servers": [server.origin]}
    for path, document, cause in (
        (METADATA, sound | {"code_challenge_methods_supported": ["plain"]}, "lacks PKCE"),
        (METADATA, sound | {"issuer": server.origin + "/x"}, "another's name"),
        (METADATA, sound | {"authorization_endpoint": "javascript:1"}, "must start with http"),
        (METADATA, sound | {"token_endpoint": 5}, "where to sign in"),
        (METADATA, [], "offers no sign-in"),
        ("/.well-known/oauth-protected-resource/mcp", elsewhere, "another address"),
    ):
        server.answers = {path: (200, document, {})}
        assert cause in device.request("mcp_server", op="sign_in", name="home")["detail"]
    assert server.token_requests == [] and not is_signed_in(device)

    server.answers = {
        METADATA: (404, {}, {}),
        "/.well-known/openid-configuration": (200, sound, {}),
    }
    sign_in(device, server)


def test_addresses_and_challenges_are_read_as_the_specification_says(micropython):
    def script():
        from firmware.features.mcp_client.oauth import discovery
        from system.errors import Failure
        from system.net import parse_url

        def is_trusted(address, server):
            try:
                return bool(discovery.trusted(address, parse_url(server)))
            except Failure:
                return False

        header = 'Basic realm="scope=no", Bearer error=insufficient_scope,Scope="a b", x="1"'
        return (
            [discovery.parameter(header, name) for name in ("scope", "error", "resource_metadata")],
            discovery.metadata_addresses(parse_url("https://a.example/t/")),
            [
                is_trusted("https://id.example", "https://a.example"),
                is_trusted("http://hub.local", "http://hub.local"),
                is_trusted("http://id.example", "http://hub.local"),
                is_trusted("https://hub.local", "https://a.example"),
                is_trusted("http://hub.local", "https://hub.local"),
            ],
        )

    parameters, addresses, trusted = micropython(script)
    assert parameters == ["a b", "insufficient_scope", ""]
    assert addresses == [
        "https://a.example/.well-known/oauth-authorization-server/t",
        "https://a.example/.well-known/openid-configuration/t",
        "https://a.example/t/.well-known/openid-configuration",
    ]
    assert trusted == [True, True, False, False, False]


def test_calls_share_a_renewal_that_outlives_a_stopped_turn(inside):
    async def script(parts):
        import asyncio

        from firmware.features.mcp_client.access import Access
        from firmware.features.mcp_client.accounts import Accounts
        from firmware.features.mcp_client.oauth import tokens

        spent, asked, answered = [], asyncio.Event(), asyncio.Event()

        async def obtain(http, account, grant):
            spent.append(grant["refresh_token"])
            asked.set()
            await answered.wait()
            return account | {"access": "new", "refresh": "second"}

        tokens.obtain = obtain
        access = Access(parts.http, Accounts(parts.http, parts.events), "home", "url", "")
        access.keep({"access": "old", "refresh": "first"})
        stopped, other = [asyncio.create_task(access.renew("old")) for _ in range(2)]
        await asked.wait()
        stopped.cancel()
        answered.set()
        stored = await other and Accounts(parts.http, parts.events).get("home", "url")
        return spent, stored["refresh"]

    assert inside(script) == [["first"], "second"]


def test_the_stored_format_opens(inside):
    async def script(parts, sample):
        from firmware.features.mcp_client.accounts import Accounts
        from firmware.features.mcp_client.declared import ACCOUNTS
        from system import files

        files.write_atomic(ACCOUNTS.path, sample.encode())
        return Accounts(parts.http, parts.events).get("home", "https://home.example/mcp")["refresh"]

    sample = (TREE / "tests/formats/mcp-accounts-1.json").read_text()
    assert inside(script, sample) == "sample-refresh"
