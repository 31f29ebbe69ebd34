"""Long conversations stay within the model's window."""

import json

from tests.harness.model_server import call, fail, say

FILLER = "word " * 300


def is_summary(request):
    return "tools" not in request


def talk(summary):
    """A model that makes one tool call in each turn."""

    def step(request):
        if is_summary(request):
            return summary
        if request["messages"][-1]["role"] == "user":
            return call("notes", action="list")
        return say("Answer " + FILLER)

    return step


def chat(device, turns):
    for number in range(turns):
        assert device.ask(f"Question {number} {FILLER}")["done_kind"] == "done"


def test_old_turns_give_way_to_a_summary_but_stay_in_the_transcript(device, model):
    device.configure_model(model.url, context_tokens=8192)
    model.window_tokens = 8192
    model.always(talk(say("The user counts questions.")))
    chat(device, 12)
    device.power_cycle()
    device.ask("And now?")

    assert model.overflows == 0
    assert "Question 0" in next(filter(is_summary, model.requests))["messages"][-1]["content"]
    system, first, *_ = model.requests[-1]["messages"]
    assert system["content"].endswith("The user counts questions.")
    assert first["role"] == "user"
    assert not first["content"].startswith("Question 0 ")
    rows = device.request("chat_session", op="history", max=100)["messages"]
    assert [row["role"] for row in rows] == ["user", "work", "assistant"] * 13


def test_excerpts_stand_in_when_the_model_cannot_summarise(device, model):
    device.configure_model(model.url, context_tokens=8192)
    model.always(talk(fail(400)))
    chat(device, 7)
    assert "user: Question" in model.requests[-1]["messages"][0]["content"]


def test_an_overflow_error_is_recovered_from(device, model):
    model.window_tokens = 8192 + 3000  # The device believes in far more.
    model.always(talk(say("Earlier questions.")))
    chat(device, 8)
    assert model.overflows > 0


def test_a_message_too_large_for_the_window_is_not_sent(device, model):
    device.configure_model(model.url, context_tokens=4096)
    assert "does not fit" in device.ask(FILLER * 10)["last_reply"]
    assert model.requests == []
    model.always(say("Hello"))
    assert device.ask("Hi")["last_reply"] == "Hello"


def test_a_turn_that_outgrows_the_window_can_be_continued(device, model):
    device.configure_model(model.url, context_tokens=4096)
    device.tool("notes", action="append", name="long", text=FILLER * 2)
    model.always(call("notes", action="read", name="long"))
    assert "outgrew" in device.ask("Read it for ever")["last_reply"]
    model.always(say("It was read three times."))
    assert device.ask("continue")["done_kind"] == "done"
    assert "[notes " in model.requests[-2]["messages"][-1]["content"]


def test_a_result_cut_inside_a_character_stays_valid_utf8(micropython):
    async def cut_results():
        from agent.caller import AT_DEVICE
        from agent.hooks import Hooks
        from agent.turn import Turn
        from tools_registry.registry import MAX_RESULT_BYTES, Registry
        from tools_registry.tool import READ, Action, Tool

        class Anything:
            async def authorise(self, turn, tool, action):
                pass

        async def echo(arguments, turn):
            return {"text": arguments["start"] + "😀你é" * MAX_RESULT_BYTES}

        tool = Tool("echo", "", {"type": "object"}, lambda arguments: Action(READ, ""), echo)
        registry = Registry(Hooks(), Anything(), None)
        registry.add_core(tool)
        turn, results = Turn.detached(AT_DEVICE), []
        for shift in range(9):
            _, result = await registry.call_in_turn(turn, "echo", '{"start":"' + "x" * shift + '"}')
            results.append(list(result.encode()))
        return results

    for result in micropython(cut_results):
        assert len(result) <= 10 * 1024
        assert bytes(result).decode().endswith("[cut: the result was too long]")


def test_a_group_is_offered_only_to_the_conversation_that_loaded_it(device, model):
    model.script(call("load_tools", group="web"), say("Loaded"), say("Still"), say("Fresh"))
    device.ask("one")
    device.power_cycle()
    device.ask("two")
    device.request("chat_session", op="new")
    device.ask("three")
    assert ["web_fetch" in each.tool_names for each in model.requests] == [False, True, True, False]
    assert {"get_status", "notes"} <= set(model.requests[0].tool_names)
    assert b"web: read a web page" in model.requests[0].raw


def test_a_call_into_a_group_not_yet_loaded_loads_it_and_goes_on(device, model):
    model.script(call("settings", action="get", key="timezone"), say("UTC"))
    device.ask("Which zone?")
    assert json.loads(model.requests[1]["messages"][-1]["content"])["value"] == "UTC"
    assert "settings" in model.requests[1].tool_names
