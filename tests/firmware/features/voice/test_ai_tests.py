"""The probes and token usage, over serial and by touch."""

import json

from tabclaw.paths import TREE
from tests.harness.model_server import call, call_with, fail, say

SAMPLE = TREE / "tests/formats" / "usage-1.json"


def test_llm_test_makes_one_plain_request(device, model):
    unset = device.request("llm_test")
    assert (unset["ok"], unset["err"], unset["ms"]) == (False, "not_configured", 0)
    device.configure_model(model.url)
    model.script(say("pong"), fail(429, retry_after=0))
    result = device.request("llm_test")
    assert (result["type"], result["ok"], result["text"]) == ("llm_test_result", True, "pong")
    assert 0 < result["first_ms"] <= result["ms"] and not model.requests[0].tool_names
    limited = device.request("llm_test")
    assert (limited["ok"], limited["err"], len(model.requests)) == (False, "rate", 2)
    assert "text" not in limited and device.request("llm_test", probe="x")["err"] == "bad_request"
    model.close()
    assert device.request("llm_test")["ms"] == 0


def test_only_a_legal_call_passes(device, model):
    device.configure_model(model.url)
    for step, words in (
        (say("All is well"), "without calling"),
        (call("notes", action="list"), "called notes"),
        (call_with("get_status", "{oops"), "not JSON"),
        (call("get_status", verbose=True), "does not take"),
    ):
        model.script(step)
        result = device.request("llm_test", probe="correctness")
        assert result["err"] == "bad_call" and words in result["detail"] and result["ms"] > 0
    model.script(say("pong"), say("pong"), call("get_status"))
    result = device.request("llm_test", probe="all")
    assert result["ok"] and [each["ok"] for each in result["results"]] == [True] * 3


def test_run_all_goes_on_past_a_failure_behind_one_gate(chat, model):
    chat.open("AI Tests")
    assert chat.shows("No task yet") and chat.findings() == []
    model.script(say("pong pong pong").held(), fail(500), call("get_status"))
    chat.tap("Run all")
    model.wait_until_held()
    busy = chat.device.request("llm_test")
    assert (busy["ok"], busy["err"], busy["ms"]) == (False, "busy", 0)
    chat.tap("Tool correctness")
    chat.wait_for_text("A test is running")
    chat.tap("close")
    model.release()
    chat.wait_for_text("Pass")
    assert chat.shows("Fail") and chat.shows("HTTP 500") and chat.shows("It began after")
    assert chat.findings() == []
    tools = ["get_status", "app_list"]
    assert [request.tool_names for request in model.requests] == [[], tools, tools]

    model.script(say("pong pong pong").held())
    chat.tap("Response speed")
    model.wait_for_requests(4)
    chat.home()  # Leaving ends the probe, and opens the gate.
    model.script(say("pong"))
    chat.device.wait_for(lambda: chat.device.request("llm_test")["ok"])


def test_the_last_task_and_tokens_that_survive_a_restart(chat, model):
    device = chat.device
    model.script(call("get_status"), call("notes", action="read", name="none"), say("Done."))
    device.ask("Go")
    model.script(say("A slow reply").held())
    device.submit("Again")
    chat.open("AI Tests")
    assert chat.shows("Last task finished") and chat.shows("2 tool steps · 1 ok, 1 failed")
    assert device.request("llm_test")["detail"] == "The agent is using the model."
    device.request("chat_cancel")
    chat.wait_for_text("Last task was stopped")

    tokens = device.request("llm_usage")["tokens"]
    assert tokens["requests"] == 3 and tokens["prompt"] > tokens["last_prompt"] > 0
    device.power_cycle()
    chat.open("AI Tests")
    assert {f"{tokens[name]:,}" for name in ("prompt", "last_prompt")} <= set(chat.texts())
    chat.tap("Reset usage")
    chat.tap("Reset")
    chat.wait_for_text("0 requests")
    device.power_cycle()
    assert device.request("llm_usage")["tokens"]["prompt"] == 0


def store(text):
    import os

    os.mkdir("/flash/system")
    with open("/flash/system/usage.json", "w") as file:
        file.write(text)


def test_the_first_format_opens(boot, micropython):
    device = boot(on=False)
    micropython.flash = device.simulator.state.flash
    micropython(store, SAMPLE.read_text())
    device.power_on()
    tokens = device.request("llm_usage")["tokens"]
    assert tokens | {"version": 1} == json.loads(SAMPLE.read_text())
