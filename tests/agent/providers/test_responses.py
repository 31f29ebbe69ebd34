"""OpenAI's Responses API."""

import json

import openai
import pytest
from openai.types.responses import ResponseInputItem, ResponseStreamEvent
from pydantic import TypeAdapter

from tests.harness.model_server import call, calls, fail, raw, say

WORDS = 'café 你好 😀 "quoted" \\ \n'
NEWEST = "gpt-6.2-sol"


@pytest.fixture
def server(model_server):
    return model_server("openai")


def test_a_turn_keeps_its_reasoning_and_phases(talk, server):
    server.script(calls(call("notes", text=WORDS), call("notes")).saying("Looking."), say(WORDS))

    result = talk(server, steps=2, model=NEWEST)

    assert result.message["content"] == WORDS
    first = result.replies[0]["message"]
    assert [json.loads(each["arguments"]) for each in first["tool_calls"]] == [{"text": WORDS}, {}]
    request = server.requests[1]
    assert request.path == "/v1/responses" and request["store"] is False
    assert [item.get("type") or item.get("phase", "user") for item in request["input"]] == [
        *("user", "reasoning", "commentary"),
        *("function_call", "function_call", "function_call_output", "function_call_output"),
    ]
    assert request.raw.startswith(server.requests[0].raw[:-2])
    assert result.replies[1]["prompt_tokens"] == len(request.raw) // 4
    for item in request["input"]:
        TypeAdapter(ResponseInputItem).validate_python(item)


def test_the_scripted_server_answers_as_the_sdk_expects(server):
    server.script(call("notes", action="list").saying("Looking."))
    client = openai.OpenAI(base_url=server.url, api_key="sk-test")
    asked = [{"role": "user", "content": "Hi"}]
    events = list(client.responses.create(model=NEWEST, input=asked, stream=True))
    for event in events:
        TypeAdapter(ResponseStreamEvent).validate_python(event.to_dict())
    assert events[-1].response.output_text == "Looking."


@pytest.mark.parametrize("finish", ["length", "filtered"])
def test_calls_in_an_unfinished_reply_are_never_offered(talk, server, finish):
    server.script(say("", calls=call("notes").calls, finish=finish))

    reply = talk(server, model=NEWEST).replies[0]

    assert reply["finish"] == finish and "tool_calls" not in reply["message"]


def test_failures_after_status_200(talk, server):
    error = {"code": "context_length_exceeded", "message": "Too long"}
    server.script(
        raw({"type": "response.failed", "response": {"status": "failed", "error": error}}),
        raw({"type": "error", "code": "insufficient_quota", "message": "No"}),
        say("Hello there, you").failing(fail("overflow")),
    )

    kinds = [talk(server, model=NEWEST).error["kind"] for _ in range(3)]

    assert kinds == ["overflow", "credit", "overflow"]


def test_a_conversation_moves_between_the_two_styles(talk, server):
    server.script(call("notes"), call("notes"), say("Done"))

    history = talk(server, model="gpt-5.4-mini").history
    history = talk(server, history, model=NEWEST).history
    assert talk(server, history, model="gpt-5.4-mini").message["content"] == "Done"

    assert ["input" in request for request in server.requests] == [False, True, False]


def test_any_server_gets_this_style_if_its_address_says_so(talk, model):
    model.script(say("Hi"))

    assert talk(model, base_url=model.url + "/responses").message["content"] == "Hi"

    assert model.requests[0].path == "/v1/responses"
