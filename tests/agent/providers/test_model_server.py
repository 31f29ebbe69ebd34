"""The scripted server is only worth having if it is strict, and if real clients can read it."""

import http.client
import json

import openai
import pytest

from tests.harness.model_server import call, calls, say

USER = {"role": "user", "content": "Hi"}
CALL = {"id": "1", "type": "function", "function": {"name": "notes", "arguments": "{}"}}
CALLING = {"role": "assistant", "tool_calls": [CALL]}
RESULT = {"role": "tool", "tool_call_id": "1", "content": "ok"}
USING = {
    "role": "assistant",
    "content": [{"type": "tool_use", "id": "1", "name": "notes", "input": {}}],
}
UNTYPED = {"name": "t", "parameters": {"type": "object", "properties": {"a": {}}}}


def body(*messages, **fields):
    return json.dumps({"model": "m", "messages": messages, **fields}).encode()


def post(server, data):
    endpoint = "/v1/messages" if server.service == "anthropic" else "/v1/chat/completions"
    headers = {"Content-Type": "application/json"}
    if server.service == "anthropic":
        headers["anthropic-version"] = "2023-06-01"
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", endpoint, data, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


@pytest.mark.parametrize(
    ("service", "data", "words"),
    [
        ("generic", body(USER, RESULT), "not found"),
        ("generic", body(USER, CALLING, USER), "did not have response"),
        ("generic", body(USER, {"role": "assistant", "content": ""}, USER), "must not be empty"),
        ("generic", body(USER).replace(b"Hi", b"\xe4\xbd"), "UTF-8"),
        ("generic", body(USER).replace(b"Hi", b"\\ud83d"), "UTF-8"),
        ("generic", body(USER)[:-2], "not valid JSON"),
        ("generic", body(USER, tools=[{"type": "function", "function": UNTYPED}]), "needs a type"),
        ("generic", body(USER), "script is empty"),
        ("moonshot", body(USER, CALLING, RESULT), "reasoning_content is missing"),
        ("openai", body(USER, max_tokens=1), "Unsupported parameter"),
        ("gemini", body(USER, store=True), "Unknown name"),
        ("gemini", body(USER, CALLING, RESULT), "thought_signature"),
        ("anthropic", body(USER), "max_tokens"),
        ("anthropic", body(USER, USING, USER, max_tokens=1), "without tool_result"),
    ],
)
def test_a_refusal_fails_the_test(model_server, service, data, words):
    server = model_server(service)

    status, text = post(server, data)

    assert status == 400 and words in text
    with pytest.raises(AssertionError):
        server.check()
    server.rejections.clear()


def test_the_window_counts_the_output_cap(model_server):
    server = model_server(window_tokens=100)
    server.script(say("Hi"))

    assert "context_length_exceeded" in post(server, body(USER, max_tokens=90))[1]
    assert post(server, body(USER, max_tokens=10))[0] == 200


def test_the_official_sdk_reads_it(model):
    model.script(calls(call("notes", name="你好"), call("get_status")), say("Hello there").held(1))
    client = openai.OpenAI(base_url=model.url, api_key="key")

    message = client.chat.completions.create(model="m", messages=[USER]).choices[0].message
    stream = client.chat.completions.create(model="m", messages=[USER], stream=True)
    pieces = (chunk.choices[0].delta.content or "" for chunk in stream)
    before = next(pieces) + next(pieces)
    model.wait_until_held()
    model.release()

    assert [each.function.arguments for each in message.tool_calls] == ['{"name": "你好"}', "{}"]
    assert (before, "".join(pieces)) == ("Hello th", "ere")
