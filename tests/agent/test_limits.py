"""What is too large for the device ends one step clearly, and spoils no later one."""

import re
from dataclasses import replace

from tabclaw.paths import TREE
from tests.harness.model_server import call_with, say

HUGE_NUMBER = '{"action":' + "7" * 190_000 + "}"
HUGE_ARRAY = '{"action":[' + "1," * 95_000 + "1]}"


def in_large_pieces(step):
    return replace(step, piece_chars=2000)


def last_result(model):
    return next(m for m in reversed(model.requests[-1]["messages"]) if m["role"] == "tool")


def test_huge_arguments_are_refused_and_the_conversation_goes_on(device, model):
    for arguments, words in (
        (HUGE_NUMBER, "more than 4300 digits"),
        (HUGE_ARRAY, "more than 4000 values"),
    ):
        model.script(in_large_pieces(call_with("notes", arguments)), say("Sorry."))
        assert device.ask("go")["last_reply"] == "Sorry."
        assert words in last_result(model)["content"]

    device.power_cycle()
    model.script(say("Still here."))
    assert device.ask("continue")["last_reply"] == "Still here."
    assert len(model.requests[-1].raw) < 10_000


def test_digits_in_a_string_are_not_read_as_a_huge_number(device):
    reply = device.request("settings", set={"volume": "0" * 60_000 + "7"})
    assert "whole number from 0 to 100" in reply["detail"]


def test_a_reply_up_to_the_limit_is_kept_and_one_past_it_is_stopped(device, model):
    device.configure_model(model.url, context_tokens=200_000)
    model.script(in_large_pieces(say("😀" * 49_900)))
    assert device.ask("go")["done_kind"] == "done"

    model.script(in_large_pieces(say("😀" * 190_000)))
    state = device.ask("more")
    assert state["done_kind"] == "error" and "200000 bytes" in state["last_reply"]
    assert model.requests[-1]["messages"][-2]["content"] == "😀" * 49_900

    model.always(say("Still here."))
    assert device.ask("continue")["last_reply"] == "Still here."


def test_huge_records_that_the_release_stored_spoil_nothing(device, model, micropython):
    def store(id, *arguments):
        with open(f"/flash/chats/{id}.jsonl", "w") as file:
            file.write('{"role":"user","content":"go"}\n')
            for each in arguments:
                call = '{"id":"a","name":"notes","arguments":"' + each.replace('"', '\\"') + '"}'
                file.write('{"role":"assistant","content":"","tool_calls":[' + call + "]}\n")
            file.write('{"role":"assistant","content":"' + "😀" * 190_000 + '"}\n')

    id = device.request("chat_state")["session_id"]
    device.power_off()
    micropython.flash = device.simulator.state.flash
    micropython(store, id, HUGE_NUMBER, HUGE_ARRAY)
    device.power_on()

    model.script(say("Still here."))
    assert device.ask("continue")["last_reply"] == "Still here."
    shown = device.request("chat_session", op="history")["messages"][-3]["content"]
    assert shown.startswith("😀" * 8000) and shown.endswith("A backup holds all of it.]")
    assert shown in [each.get("content") for each in model.requests[-1]["messages"]]

    device.wait_for(lambda: not device.request("fs_stat", path=f"/flash/chats/{id}.jsonl")["size"])
    model.script(say("And once it is packed."))
    assert device.ask("continue")["done_kind"] == "done"


def test_a_page_of_the_longest_replies_has_fewer_rows(micropython):
    def pages():
        from memory.conversation import Conversation
        from memory.store import Store

        store = Store()
        store.save_meta(1, {})
        conversation = Conversation(1, store)
        for _ in range(5):
            conversation.append({"role": "assistant", "content": "x" * 150_000})
        sizes, before = [], None
        while before or not sizes:
            rows, before = conversation.transcript(50, before)
            sizes.append(len(rows))
        return sizes

    assert micropython(pages) == [2, 2, 1]


def test_the_longest_list_of_models_is_carried(micropython):
    def names(count, max_values):
        from system import jsontext

        prices = ",".join([f'"price_{each}":"0.0000015"' for each in range(45)])
        entry = ('{"id":"a/b","description":"' + "word " * 100 + '",' + prices + "}").encode()
        body = b",".join([entry] * count).join((b'{"data":[', b"]}"))
        return len(body), len(jsontext.loads(body, max_values)["data"])

    source = (TREE / "agent/providers/model.py").read_text()  # Freezing drops a private name.
    limit = re.search(r"_MAX_MODEL_LIST_VALUES = (\w+)", source)[1]
    size, count = micropython(names, 660, int(limit))
    assert size > 1_000_000 and count == 660
