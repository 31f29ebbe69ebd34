"""From settings to a service."""

import pytest

from tests.harness.model_server import say


def describe_each(choices):
    """Opens no connection."""
    from agent.providers.errors import ModelError
    from agent.providers.service import ModelService

    results = []
    for base_url, provider, key in choices:
        try:
            service = ModelService(base_url, provider, "", key)
            results.append(f"{service.profile.name} {service.chat_url}")
        except ModelError as error:
            results.append(str(error))
    return results


def test_addresses_as_people_type_them(micropython):
    chat = "/chat/completions"
    cases = {
        ("", "Kimi"): "moonshot https://api.moonshot.ai/v1" + chat,
        ("https://API.moonshot.cn/v1/", ""): "moonshot https://api.moonshot.cn/v1" + chat,
        ("https://api.moonshot.ai", "openai"): "moonshot https://api.moonshot.ai/v1" + chat,
        ("https://api.openai.com/v1" + chat, ""): "openai https://api.openai.com/v1" + chat,
        ("https://api.anthropic.com", ""): "anthropic https://api.anthropic.com/v1/messages",
        ("https://a.test/claude/", "Anthropic"): "anthropic https://a.test/claude/v1/messages",
        ("https://api.deepseek.com/", ""): "deepseek https://api.deepseek.com" + chat,
        ("http://pc:11434", ""): "ollama http://pc:11434/v1" + chat,
        ("http://pc:9", "llama.cpp"): "llamacpp http://pc:9/v1" + chat,
        ("https://api.openai.com.a.test", ""): "generic https://api.openai.com.a.test" + chat,
        ("https://a.test/x?v=1", "unheard"): f"generic https://a.test/x{chat}?v=1",
    }

    assert micropython(describe_each, [[*case, "key"] for case in cases]) == list(cases.values())


def test_only_hosted_services_need_a_key(micropython):
    hosted, local = micropython(describe_each, [["", "moonshot", ""], ["", "ollama", ""]])

    assert hosted.startswith("Moonshot needs an API key.")
    assert local.startswith("ollama ")


def test_presets_start_with_moonshot_and_are_known_by_address(micropython):
    def presets():
        from agent.providers.profiles import PRESETS, profile_for

        return [(each.name, profile_for(each.base_url).name) for each in PRESETS]

    found = micropython(presets)

    assert found[0][0] == "moonshot"
    assert [pair for pair in found if pair[0] != pair[1]] == [["llamacpp", "generic"]]


@pytest.mark.parametrize(
    ("service", "name", "effort"),
    [
        ("openai", "gpt-5.4", None),
        ("openai", "gpt-4o", None),
        ("moonshot", "kimi-k3", "low"),
        ("moonshot", "kimi-k2.6", None),
    ],
)
def test_options_that_depend_on_the_model(talk, model_server, service, name, effort):
    server = model_server(service)
    server.script(say("Hi"))

    talk(server, model=name, context_tokens=8000)

    assert server.requests[0].get("reasoning_effort") == effort
    assert server.requests[0]["max_completion_tokens"] == 2000


@pytest.mark.parametrize("service", ["moonshot", "gemini"])
def test_refused_keywords_go_but_properties_of_that_name_stay(talk, model_server, service):
    text = {"type": "string", "title": "T", "format": "uri", "const": "x"}
    properties = {"title": text, "const": {"type": "array", "items": text}}
    schema = {"type": "object", "additionalProperties": False, "properties": properties}
    server = model_server(service)
    server.script(say("Hi"))

    talk(server, tools=[{"name": "t", "description": "", "parameters": schema}])

    assert set(server.requests[0]["tools"][0]["function"]["parameters"]["properties"]) == {
        "title",
        "const",
    }


@pytest.mark.parametrize("service", ["gemini", "anthropic"])
def test_listing_models_checks_the_key(talk, model_server, service):
    server = model_server(service, api_key="right", models=["b", "models/a"])

    assert talk(server, steps=0, api_key="right").models == ["a", "b"]
    assert talk(server, steps=0, api_key="wrong").error["kind"] == "auth"
