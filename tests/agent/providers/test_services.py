"""Every service's quirks, against the strict server."""

import itertools
import json

import pytest

from tests.harness.model_server import call, calls, say
from tests.harness.model_services import SERVICES

every_service = pytest.mark.parametrize("service", SERVICES)
WORDS = 'café 你好 😀 "quoted" \\ \n한글'


def user(text):
    return {"role": "user", "content": text}


def reordered(value):
    """As if read back from flash, where key order is not kept."""
    if isinstance(value, dict):
        return {key: reordered(value[key]) for key in reversed(value)}
    return [reordered(item) for item in value] if isinstance(value, list) else value


@every_service
def test_a_turn_with_parallel_calls(talk, model_server, service):
    server = model_server(service, api_key="sk-right")
    both = calls(call("notes", text=WORDS), call("notes")).saying("Looking.")
    server.script(both, say(WORDS, piece_chars=1))

    result = talk(server, WORDS, steps=2, api_key="sk-right")

    assert result.message["content"] == WORDS
    first = result.replies[0]["message"]
    assert first["content"] == "Looking."
    assert [json.loads(each["arguments"]) for each in first["tool_calls"]] == [{"text": WORDS}, {}]
    assert "".join(piece for (piece,) in result.all("text")) == "Looking." + WORDS
    assert WORDS in [message["content"] for message in server.requests[0]["messages"]]
    assert result.sizes == [len(request.raw) for request in server.requests]
    assert result.replies[1]["prompt_tokens"] == result.sizes[1] // 4
    assert result.replies[1]["completion_tokens"] == 1 + len(WORDS) // 4


@every_service
def test_the_prefix_is_the_same_bytes_fresh_or_read_back(talk, model_server, service):
    server = model_server(service)
    server.script(
        calls(call("notes", b=1, a=2.5), call("notes")), call("notes"), say("A"), say("B")
    )
    history = talk(server, steps=3).history

    talk(server, reordered([*history, user("More")]))

    bodies = [request.raw for request in server.requests]
    for before, after in itertools.pairwise(bodies):
        assert after.startswith(before.removesuffix(b"]}"))


def test_ten_steps_share_one_handshake(talk, model_server):
    server = model_server("moonshot", tls=True)
    server.script(*[call("notes")] * 9, say("Done"))

    assert talk(server, steps=10).message["content"] == "Done"
    assert (server.connections, server.handshakes) == (1, 1)
