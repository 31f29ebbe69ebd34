"""Each failure gets its own message, and only what will pass is waited for."""

import pytest

from tests.harness.model_server import drop, fail, raw, say
from tests.harness.model_services import SERVICES

KEY = "Zq7rT0pXw9LmB4vNc8Ks"


@pytest.mark.parametrize("service", SERVICES)
def test_lasting_failures_in_each_services_words(talk, model_server, service):
    expected = {
        "auth": "did not accept the API key",
        "credit": "Top it up",
        "model": 'no model "m1"',
        "overflow": "Start a new chat",
    }
    server = model_server(service)
    for cause, words in expected.items():
        server.script(fail(cause))

        result = talk(server, api_key=KEY)

        assert result.error["kind"] == cause and words in result.error["message"]
        assert KEY not in result.error["message"] + result.log
    assert len(server.requests) == len(expected)


@pytest.mark.parametrize("service", SERVICES)
def test_limits_and_overload_are_waited_out(talk, model_server, service):
    server = model_server(service)
    soon = {"retry-after-ms": "1"}
    server.script(*[fail(why, headers=soon) for why in (500, "rate", "overloaded")], say("Hi"))

    result = talk(server)

    assert result.message["content"] == "Hi"
    assert result.all("waiting") == [[1, "Service error"], [1, "Rate limited"], [1, "Service busy"]]
    assert server.connections == 1
    assert len({request.raw for request in server.requests}) == 1


def test_the_countdown_ticks_each_second(talk, model):
    model.script(fail(429), say("Hi"))

    assert talk(model).all("waiting") == [[2, "Rate limited"], [1, "Rate limited"]]


@pytest.mark.parametrize(
    ("failure", "requests", "kind", "words"),
    [
        (fail(429, retry_after=0), 6, "rate", "limiting your requests"),
        (fail(502, retry_after=0, body=b"<html>Bad gateway</html>"), 4, "server", "(HTTP 502)"),
        (fail(429, retry_after=3600), 1, "rate", "in 60 minutes"),
        (fail(429, "reached organization TPD rate limit"), 1, "rate", "tomorrow"),
        (fail(500, headers={"x-should-retry": "false"}), 1, "server", "(HTTP 500)"),
        (fail(413, body=b"<html>"), 1, "overflow", "too long"),
        (fail(400, "tiny does not support tools"), 1, "model", "cannot use tools"),
        (fail(400, "content_filter"), 1, "bad_request", "content filter"),
        (fail(422, body=b'{"detail":"No such knob"}'), 1, "bad_request", "It said: No such knob"),
        (fail(404, body=b"404 page not found"), 1, "bad_request", "Check the address"),
        (fail(302, headers={"Location": "/x"}), 1, "bad_request", "Check the address"),
        (raw(b"<html>Sign in", content_type="text/html"), 1, "bad_request", "sign-in"),
        (drop(), 3, "network", "Check the network"),
    ],
)
def test_giving_up(talk, model, failure, requests, kind, words):
    model.always(failure)

    error = talk(model).error

    assert error["kind"] == kind and words in error["message"]
    assert len(model.requests) == requests


def test_a_wait_is_read_however_it_is_spelt(micropython):
    def read_each(cases):
        from agent.providers.retry_after import wait_ms

        return [wait_ms(headers, said) for headers, said, _ in cases]

    date = {"date": "Thu, 31 Dec 2026 23:59:50 GMT"}
    cases = [
        ({"retry-after-ms": "250", "retry-after": "9"}, "", 250),
        ({"retry-after": "1.5"}, "", 1500),
        ({"retry-after": "-3"}, "", 0),
        ({"retry-after": "Fri, 01 Jan 2027 00:00:20 GMT"} | date, "", 30_000),
        ({"retry-after": "Fri, 01 Jan 2027 00:00:20 GMT"}, "", None),
        ({"retry-after": "soon"}, "", None),
        ({"retry-after": "nan"}, "", None),
        ({}, "please try again after 7 seconds", 7000),
        ({}, "please try again in 120ms.", 120),
        ({}, "{'retrydelay': '34s'}", 34_000),
        ({}, "try again later", None),
    ]

    assert micropython(read_each, cases) == [case[2] for case in cases]


@pytest.mark.parametrize("status", [400, 403])
def test_a_quoted_error_holds_no_part_of_the_key(talk, model, status):
    said = f"Bad\n'{KEY}' or key={KEY[:7]}... or ****{KEY[-4:]} of <ak-123> " + "long " * 900
    model.script(fail(status, said))

    message = talk(model, api_key=KEY).error["message"]

    assert "It said: Bad [hidden] or [hidden] or [hidden] of [hidden] long" in message
    assert len(message) < 400


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"is_online": False}, "network", "Connect to Wi-Fi"),
        ({"clock_is_set": False}, "clock", "clock is not set"),
        ({"trusts": False}, "certificate", "/flash/ca.pem"),
        ({"api_key": "“pasted”"}, "auth", "stray character"),
        ({"base_url": "", "provider": ""}, "not_configured", "No model is set up"),
        ({"base_url": "localhost/v1"}, "not_configured", "must start with http"),
        ({"model": ""}, "not_configured", "No model is chosen"),
    ],
)
def test_failures_before_any_request(talk, model_server, options, kind, words):
    server = model_server(tls=True)

    result = talk(server, **options)

    assert result.error["kind"] == kind and words in result.error["message"]
    assert not server.requests and not result.heard
