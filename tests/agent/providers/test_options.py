"""The output cap, the thinking effort, and what today's models need in a request."""

import pytest

from tests.agent.providers.conftest import NOTES
from tests.harness.model_server import call, fail, say
from tests.harness.screen import Screen

CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
EFFORTS = ("reasoning_effort", "reasoning", "output_config")


@pytest.mark.parametrize(
    ("service", "name", "sent"),
    [
        ("openai", "gpt-5.4", {"reasoning": {"effort": "medium"}}),
        ("openai", "gpt-4o", {}),
        ("anthropic", "claude-opus-4-6", {"output_config": {"effort": "medium"}}),
        ("anthropic", "claude-haiku-4-5-20251001", {}),
        ("moonshot", "kimi-k3", {"reasoning_effort": "high"}),
        ("openrouter", "a/b", {"reasoning": {"effort": "medium"}}),
        ("gemini", "gemini-flash-latest", {"reasoning_effort": "medium"}),
        ("qwen", "qwen-plus", {}),
    ],
)
def test_each_service_gets_the_cap_and_the_effort_its_way(talk, model_server, service, name, sent):
    server = model_server(service)
    server.script(say("Hi"))

    talk(server, model=name, effort="medium", max_tokens=32_768)

    (request,) = server.requests
    assert {key: request[key] for key in EFFORTS if key in request} == sent
    assert [request[key] for key in CAPS if key in request] == [32_768]


@pytest.mark.parametrize(("window", "cap"), [(0, 2048), (65_536, 16_384)])
def test_a_local_reply_leaves_half_of_the_window(talk, model_server, window, cap):
    server = model_server("ollama")
    server.script(say("Hi"))

    talk(server, max_tokens=16_384, context_tokens=window)

    assert server.requests[0]["max_tokens"] == cap


def test_claude_goes_on_after_the_tools_change(talk, model_server):
    server = model_server("anthropic")
    server.script(call("notes"), say("Done"))

    history = talk(server, model="claude-sonnet-5-5").history
    more = talk(server, history, model="claude-sonnet-5-5", tools=[NOTES, NOTES | {"name": "b"}])

    assert more.message["content"] == "Done"


def test_gemini_gets_other_enums_in_words(talk, model_server):
    bits = {"type": "integer", "enum": [7, 8], "description": "Data bits."}
    schema = {"type": "object", "properties": {"bits": bits, "on": {"type": "boolean"}}}
    schema["properties"]["on"]["const"] = True
    server = model_server("gemini")
    server.script(say("Hi"))

    talk(server, tools=[{"name": "t", "description": "", "parameters": schema}])

    assert server.requests[0]["tools"][0]["function"]["parameters"]["properties"] == {
        "bits": {"type": "integer", "description": "Data bits. One of: 7, 8."},
        "on": {"type": "boolean", "description": "One of: true."},
    }


def test_anthropic_lists_more_than_its_first_page(talk, model_server):
    names = [f"claude-{number:02}" for number in range(45)]

    assert talk(model_server("anthropic", models=names), steps=0).models == names


def test_a_retired_model_is_named_as_such(talk, model):
    model.script(fail(404, "The model `m1` has been deprecated, learn more here"))

    assert 'has retired "m1". Choose another' in talk(model).error["message"]


def test_the_owner_sets_both_on_the_screen(device, model):
    device.configure_model(model.url)
    screen = Screen(device)
    screen.open("Settings")
    screen.tap("AI services")
    for choice in ("16,384 tokens", "High"):
        screen.tap("Replies")
        screen.find("Low")
        assert screen.findings() == []
        screen.tap(choice)
    screen.wait_for_text("16,384 tokens, high thinking")
    model.script(say("Hi"))

    device.ask("Hello")

    assert (model.requests[0]["max_tokens"], model.requests[0]["reasoning_effort"]) == (
        16_384,
        "high",
    )
