"""A second model, which answers while the first cannot."""

import json

import pytest

from tests.harness.model_server import call, drop, fail, say, stall

SPARE_KEY = "sk-spare-9876543210"


@pytest.fixture
def spare(device, model_server):
    """The fallback. It speaks the other API style, has a small window, and checks its key."""
    server = model_server("anthropic", api_key=SPARE_KEY, window_tokens=4096)
    fields = {"model": "small", "provider": "anthropic", "context_tokens": 4096}
    reply = device.request(
        "llm_models", op="add", base_url=server.url, api_key=SPARE_KEY, fallback=True, **fields
    )
    assert reply.get("ok"), reply
    return server


def answerer(device, text="Hello"):
    state = device.ask(text)
    assert state["done_kind"] == "done", state["last_reply"]
    return state["answered_by"]["model"]


def byline(device):
    row = device.request("chat_session", op="history")["messages"][-1]
    assert row["role"] == "byline"
    return row["content"]


def test_each_kind_of_outage_costs_one_request_and_the_next_turn_goes_back(device, model, spare):
    spare.always(say("Spare."))
    for failure, why in (
        (fail("credit"), "was out of credit"),
        (fail(429), "was limiting requests"),
        (fail(503), "was not answering"),
        (say("Half a thought, and then").dropped(), "could not be reached"),
    ):
        model.script(failure, say("Back."))
        state = device.ask("Hello")
        assert state["last_reply"] == "Spare." and model.steps_left == 1
        assert state["answered_by"] == {"model": "small", "service": "Anthropic", "fallback": True}
        assert "by the fallback, small (Anthropic), as test-model" in byline(device)
        assert why in byline(device)
        assert answerer(device) == "test-model"
        assert byline(device).startswith("Answered by test-model (127.0.0.1:")
    assert "Half a" not in str(device.request("chat_session", op="history"))

    model.script(fail("auth"))  # The owner's to mend, so it is not hidden.
    assert "did not accept the API key" in device.ask("Hello")["last_reply"]
    model.script(fail(429, retry_after=600))
    assert [answerer(device), answerer(device)] == ["small", "small"]
    assert SPARE_KEY not in str([each.headers for each in model.requests]) + str(device.log)
    assert "sk-test" not in str([each.headers for each in spare.requests])


def test_a_silent_service_is_waited_for_once_and_then_probed_aside(device, model, spare):
    device.request("settings", set={"llm_fallback_after_s": 1})
    model.script(say("Never.").stalled(after=0), stall())
    spare.script(call("get_status"), call("get_status"), say("Done."))
    spare.always(say("Spare."))
    assert answerer(device) == "small" and len(model.requests) == 1

    device.request("settings", set={"llm_fallback_after_s": 600})
    assert [answerer(device), answerer(device)] == ["small", "small"]  # While one probe hangs.
    model.wait_until_held()
    assert model.requests[1].asked == ["Reply with OK."] and len(model.requests) == 2

    model.always(say("OK"))
    model.close_connections()
    device.wait_for(lambda: answerer(device) == "test-model")


def test_a_turn_moves_to_a_smaller_window_and_the_first_loses_nothing(device, model, spare):
    model.service = "moonshot"
    device.configure_model(model.url, provider="moonshot")
    model.always(say("Noted. " * 200))
    for number in range(6):
        device.ask(f"Fact {number}: " + "word " * 400)
    for _ in range(3):
        device.tool("notes", action="append", name="long", text="line of text\n" * 200)
    read = call("notes", action="read", name="long")
    model.script(read, read, fail("overloaded"))
    spare.script(call("get_status"), say("It is long."))
    assert answerer(device, "Read my note") == "small"
    sent = json.dumps(spare.requests[-1])
    assert spare.overflows == 0 and "Read my note" in sent and "cut to fit" in sent
    assert sent.count('"tool_result"') == 3 and "reasoning_content" not in sent

    assert answerer(device) == "test-model"
    sent = json.dumps(model.requests[-1])
    assert "Fact 0" in sent and "It is long." in sent and "cut to fit" not in sent


def test_a_subagent_moves_with_the_steps_that_it_has_made(device, model, spare):
    add = call("notes", action="append", name="list", text="milk")
    model.script(call("subagent", task="Add milk"), add, fail("credit"), say("Done."))
    spare.script(say("Added."))
    assert answerer(device) == "test-model"
    _, step, result = spare.requests[0]["messages"][-3:]
    assert "milk" in str(step) and result["content"][0]["type"] == "tool_result"


def test_when_both_fail_each_cause_is_named_and_a_passing_one_is_waited_out(device, model, spare):
    model.script(fail("credit"))
    spare.script(fail("auth"))
    state = device.ask("Hello")
    heading, first, second = state["last_reply"].split("\n")
    assert (state["done_kind"], heading) == ("error", "Neither model answered.")
    assert first.startswith("test-model") and "no credit" in first
    assert second.startswith("small (Anthropic)") and "did not accept the API key" in second

    model.script(fail(429, retry_after=0), fail(429, retry_after=0), say("At last."))
    spare.script(fail("credit"))
    assert answerer(device) == "test-model"

    model.script(drop(), drop())  # The first finds the kept connection stale.
    spare.always(fail(503, retry_after=0))
    model.always(fail("credit"))
    assert "overloaded" in device.ask("Hello")["last_reply"]
    assert len(spare.requests) == 2 + 6


def test_models_are_kept_switched_and_removed_by_name(device, model, spare, stored):
    def models(op="list", **fields):
        reply = device.request("llm_models", op=op, **fields)
        assert "sk-" not in str(reply)
        if not reply.get("ok"):
            return reply["err"]
        return {
            each["model"]: [mark for mark in ("in_use", "fallback", "has_key") if each[mark]]
            for each in reply["models"]
        }

    assert models("use", name="small")["small"] == ["in_use", "fallback", "has_key"]
    device.power_cycle()
    assert not any(b"sk-spare" in data or b"sk-test" in data for data in stored(device).values())
    spare.script(say("Hi."))
    assert device.ask("Hello")["answered_by"]["fallback"] is False
    assert device.request("llm_config_get")["context_tokens"] == 4096
    assert models("remove", name="small") == "in_use"
    assert models("use", name="nothing") == "no_such_model"
    assert models("add", provider="openai") == "bad_value"  # It needs a key.
    assert models("add", base_url="nonsense", model="x") == "bad_value"
    assert models("add", base_url=model.url + "2", model="twin")["twin"] == ["has_key"]
    assert models("add", base_url="http://127.0.0.1:9/v1", model="far")["far"] == []
    assert models("use", name="test-model")["test-model"] == ["in_use", "has_key"]
    assert not any("fallback" in marks for marks in models("remove", name="small").values())
    added = [models("add", base_url=model.url, model=f"m{number}") for number in range(6)]
    assert len(added[-2]) == 8 and added[-1] == "full"
    assert "llm_other" not in str(device.request("settings"))
    assert not device.call_tool("settings", action="get", key="llm_other_keys")["ok"]
