"""Whatever is in a conversation, the strict server takes it."""

import json

import pytest

from tests.harness.model_server import call, call_with, calls, say
from tests.harness.model_services import SERVICES, THOUGHT

every_service = pytest.mark.parametrize("service", SERVICES)


def user(text):
    return {"role": "user", "content": text}


def assistant(*ids, content="", name="notes", arguments="{}"):
    tool_calls = [{"id": each, "name": name, "arguments": arguments} for each in ids]
    return {"role": "assistant", "content": content} | ({"tool_calls": tool_calls} if ids else {})


def result(call_id, content="ok"):
    return {"role": "tool", "tool_call_id": call_id, "content": content, "is_error": not content}


@every_service
def test_a_conversation_that_has_been_everywhere(talk, model_server, service):
    """Stored by the first release. Later ones must still send it."""
    with open("tests/formats/provider-messages-1.jsonl", encoding="utf-8") as file:
        history = [json.loads(line) for line in file]
    server = model_server(service)
    server.script(say("Hi"))

    assert talk(server, history).message["content"] == "Hi"
    body = server.requests[0].raw.decode()
    assert THOUGHT not in body and "c2lnbmVk" not in body and "origin" not in body
    assert body.count('"ok"') == sum(message["role"] == "tool" for message in history)


@every_service
def test_a_damaged_conversation_is_mended(talk, model_server, service):
    history = [
        result("trimmed away", "orphan"),
        assistant(content="I spoke first"),
        user("One"),
        user(" "),
        assistant(),
        user("Two"),
        assistant("a", "b", content="\n", name="functions.notes"),
        result("b", ""),
        result("b", "orphan"),
        user("Three"),
        assistant("a", "x" * 80, "call_3", arguments='{"cut": "sho'),
        result("x" * 80),
    ]
    server = model_server(service)
    server.script(say("Hi"))

    assert talk(server, history).message["content"] == "Hi"
    assert b"orphan" not in server.requests[0].raw
    assert server.requests[0].raw.count(b"This call was interrupted") == 3


@pytest.mark.parametrize("service", ["generic", "anthropic"])
def test_garbled_arguments_are_stored_as_sent_and_echoed_as_json(talk, model_server, service):
    garbled = ['{"a" 1}', '{"a":"two\nlines"}', "[1]", "{", '{"a":"\\ud83d"}']
    server = model_server(service)
    server.script(calls(*[call_with("notes", text) for text in garbled]), say("Sorry"))

    reply = talk(server, steps=2).replies[0]

    assert [each["arguments"] for each in reply["message"]["tool_calls"]] == garbled


def test_only_strict_json_is_echoed_untouched(micropython):
    def check_each(texts):
        from agent.providers.arguments import valid_arguments

        return [valid_arguments(text) for text in texts]

    valid = [
        "{}",
        ' { "b" : [ ] ,\n"a":[{}, [1, -0.5e+3, 37.77492950001], true, null, ""] } ',
        '{"a":"\\\\","b":"\\"{,:\\/\\n","c":"\\u00e9\\ud83d\\ude00 你"}',
    ]
    lax = ['{"a":1,}', '{"a":1 "b":2}', '{"a":[1}]', '{"a":}', '{"a",1}', "{1:2}", '{"a":01}']
    lax += ['{"a":1.}', '{"a":"\\d"}', '{"a":"\\u12zz"}', '{"a":"\t"}', '{"a":[,1]}', '"a"', ""]
    lax += ['{"a":"\\ude00"}', '{"a":"\\ud83d.\\ude00"}', '{"a"::1}', '{"a":' + "[" * 99 + "]" * 99]

    echoed = micropython(check_each, valid + lax)

    assert echoed[: len(valid)] == valid
    for text, mended in zip(lax, echoed[len(valid) :]):
        assert mended != text and isinstance(json.loads(mended.encode()), dict)


@pytest.mark.parametrize("service", ["moonshot", "anthropic", "gemini", "openrouter"])
def test_opaque_fields_go_to_no_other_address(talk, model_server, service):
    first, second = model_server(service), model_server(service)
    first.script(call("notes"), say("Done"))
    second.script(say("Hi"))

    talk(second, [*talk(first, steps=2).history, user("More")])

    def has_opaque(server):
        return any(mark.encode() in server.requests[-1].raw for mark in (THOUGHT, "c2lnbmVk"))

    assert has_opaque(first) and not has_opaque(second)


def test_a_gateways_models_count_as_different_services(talk, model_server):
    server = model_server("openrouter")
    server.always(say("Hi"))

    talk(server, [*talk(server).history, user("More")], model="m2")

    assert b"reasoning" not in server.requests[1].raw


def test_empty_reasoning_goes_back_empty(talk, model_server):
    server = model_server("deepseek")
    server.script(say("Hi", reasoning=""), say("Hi"))

    talk(server, [*talk(server).history, user("More")])

    assert server.requests[1]["messages"][2]["reasoning_content"] == ""
