"""A turn, from the user's message to its ending."""

import json
from dataclasses import replace
from itertools import groupby

import pytest

from tests.harness.model_server import call, call_with, calls, fail, say, stall

ADD_MILK = call("notes", action="append", name="shopping", text="milk")


def history(device):
    return device.request("chat_session", op="history")["messages"]


def test_a_tool_step_and_its_answer_survive_a_power_cycle(device, model):
    model.script(ADD_MILK, say("Added milk."))
    state = device.ask("Add milk to my shopping note")
    assert (state["done_kind"], state["last_reply"]) == ("done", "Added milk.")

    device.power_cycle()
    assert device.tool("notes", action="read", name="shopping")["text"] == "milk"
    user, work, answer = history(device)
    assert (user["content"], answer["content"]) == ("Add milk to my shopping note", "Added milk.")
    assert [entry for _, entry in work["log"]] == ["notes succeeded"]


@pytest.mark.parametrize("service", ["moonshot", "anthropic", "gemini", "deepseek", "openrouter"])
def test_each_service_takes_its_history_back_after_a_restart(device, model, service):
    model.service = service
    device.configure_model(model.url, provider=service)
    model.script(calls(ADD_MILK, call("get_status")), say("Done"), say("Yes"))
    device.ask("café 你好 😀")
    device.power_cycle()
    assert device.ask("Really?")["last_reply"] == "Yes"
    assert "café 你好 😀".encode() in model.requests[-1].raw


def test_each_request_repeats_the_last_byte_for_byte(device, model):
    model.script(ADD_MILK, call("get_status"), say("One"), ADD_MILK, say("Two"), say("Three"))
    device.ask("first")
    device.ask("second")
    device.power_cycle()
    device.ask("third")
    bodies = [request.raw for request in model.requests]
    assert len(bodies[0]) <= 5000
    for earlier, later in zip(bodies, bodies[1:]):  # noqa: RUF007
        assert later.startswith(earlier.removesuffix(b"]}"))


def test_ten_steps_share_one_tls_handshake(device, model_server):
    secure = model_server(tls=True)
    device.request("fs_write", path="/flash/ca.pem", text=secure.ca_pem)
    device.configure_model(secure.url)
    secure.script(*[call("notes", action="list")] * 10, say("Done"))
    assert device.ask("go")["steps"] == 10
    assert secure.handshakes == 1


def test_events_tell_the_turn_in_order(device, model):
    device.subscribe()
    model.script(ADD_MILK.saying("On it."), say("Added milk to it."))
    request_id = device.submit("go")
    events = [device.next_event("turn_started")]
    while events[-1]["kind"] != "turn_finished":
        events.append(device.link.expect(lambda message: message.get("request_id") == request_id))
    kinds = [kind for kind, _ in groupby(e["kind"] for e in events if e["kind"] != "progress")]
    assert kinds == ["turn_started", "text", "message", "text", "turn_finished"]
    assert "".join(e["text"] for e in events if e["kind"] == "text") == "On it.Added milk to it."


def test_a_second_request_is_refused_while_one_runs(device, model):
    model.script(say("A slow answer").held())
    first = device.submit("one")
    assert device.request("chat_inject", text="two")["err"] == "chat_busy"
    model.release()
    device.finish(first)
    assert [row["content"] for row in history(device)] == ["one", "A slow answer"]


@pytest.mark.parametrize(("text", "err"), [(" \n", "empty_text"), ("你" * 11_000, "text_too_long")])
def test_a_message_that_cannot_be_sent_is_refused(device, text, err):
    assert device.request("chat_inject", text=text)["err"] == err
    assert history(device) == []


def test_a_reply_stays_in_its_own_conversation(device, model):
    model.script(say("For the first one").held())
    ack = device.request("chat_inject", text="hello")
    model.wait_until_held()
    device.request("chat_session", op="new")
    assert device.request("chat_session", op="delete", id=ack["session_id"])["err"] == "chat_busy"
    model.release()
    device.finish(ack["request_id"])
    assert history(device) == []
    device.request("chat_session", op="open", id=ack["session_id"])
    assert history(device)[-1]["content"] == "For the first one"


def test_a_cancel_closes_the_socket_and_keeps_the_text_so_far(device, model):
    device.subscribe()
    model.script(say("The first half, and the second").held(after=1), say("Again"))
    request_id = device.submit("go")
    device.next_event("text")
    assert device.request("chat_cancel")["ok"]
    assert device.finish(request_id)["done_kind"] == "cancelled"
    model.wait_for_hangup()
    assert [row["content"] for row in history(device)] == ["go", "The firs", "Stopped."]
    assert device.ask("again")["last_reply"] == "Again"
    assert not device.request("chat_cancel")["ok"]


def test_a_cancel_right_behind_the_request_still_ends_it(device, model):
    model.always(stall())
    for request_id in range(1, 11):
        device.link.write(b'{"type":"ask","text":"x"}\n' + b'{"type":"chat_cancel"}\n' * 2)
        assert device.finish(request_id)["done_kind"] == "cancelled"


@pytest.mark.parametrize("cut", ["cancel", "power"])
def test_a_cut_between_a_call_and_its_result_leaves_no_orphan(device, model, cut):
    model.script(calls(ADD_MILK, call("notes", action="delete", name="shopping"), ADD_MILK))
    request_id = device.submit("go")
    device.wait_for_state(state="waiting_user")
    if cut == "cancel":
        device.request("chat_cancel")
        assert "approval" not in device.finish(request_id)
    else:
        device.power_cycle()

    model.script(say("I was interrupted."))
    assert device.ask("continue")["done_kind"] == "done"
    results = [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "tool"]
    assert "shopping.md" in results[0]
    assert ["interrupted" in result for result in results] == [False, True, True]
    assert device.tool("notes", action="read", name="shopping")["text"] == "milk"


def test_continue_knows_what_was_done_before_the_model_failed(device, model):
    model.script(ADD_MILK, fail("credit"), say("Milk is already there."))
    assert device.ask("Add milk")["done_kind"] == "error"
    assert device.ask("continue")["done_kind"] == "done"
    *_, asked, result, user = model.requests[-1]["messages"]
    assert asked["tool_calls"][0]["function"]["name"] == "notes"
    assert json.loads(result["content"]) == {"appended_to": "shopping.md"}
    assert user["content"].endswith("]\ncontinue")


def test_the_same_failure_three_times_stops_the_turn(device, model):
    missing = call("notes", action="read", name="nothing")
    model.script(calls(missing, missing, missing), call("get_status"), missing, missing)
    state = device.ask("go")
    assert state["done_kind"] == "error"
    assert "notes failed the same way 3 times" in state["last_reply"]
    assert "not_found" in state["last_reply"]
    assert model.steps_left == 0


def test_slips_that_are_put_right_do_not_add_up_but_a_repeated_call_does(device, model):
    slips = [call("notes", action="edit", name="shopping", old=old, text="") for old in "xyzxx"]
    model.script(*[step for slip in slips for step in (ADD_MILK, slip)])
    assert "same way 3 times" in device.ask("go")["last_reply"]
    assert model.steps_left == 0


def test_one_error_for_three_different_calls_in_a_row_stops_the_turn(device, model):
    model.script(*[call("notes", action=action) for action in ("burn", "eat", "fold")])
    assert "same way 3 times" in device.ask("go")["last_reply"]


@pytest.mark.parametrize("service", ["moonshot", "anthropic"])
def test_a_call_that_the_output_limit_cuts_is_asked_for_in_smaller_parts(device, model, service):
    model.service = service
    device.configure_model(model.url, provider=service)
    cut = replace(ADD_MILK.saying("Adding it."), finish="length")
    model.script(cut, ADD_MILK, say("Done"))
    assert device.ask("go")["last_reply"] == "Done"
    assert "notes failed. too_long" in model.requests[1]["messages"][-1]["content"]
    assert device.tool("notes", action="read", name="shopping")["text"] == "milk"
    assert [row["role"] for row in history(device)] == ["user", "work", "assistant"]

    model.script(cut, cut, cut)
    assert "output limit" in device.ask("again")["last_reply"]


def test_a_slip_with_one_meaning_is_taken_as_it_was_meant(device, model):
    echo = "def run(args): return args"
    model.script(
        calls(
            call("notes", action="Append", name="a", text="10"),
            call("notes", action="read", name="a", offset="1"),
            call("notes", action="read", name="a", offset=1.0),
            call("notes", action="read", name="a", offset=""),
            call_with("notes", json.dumps('{"action":"read","name":"a"}')),
            call("script_run", source=echo, args='{"n":"1"}', path="", save_as=""),
            call("script_job", action="start", source="pass", replace="False", permissions="[]"),
            call_with("get_status", "null"),
        ),
        say("Done"),
    )
    device.ask("go")
    results = [json.loads(each["content"]) for each in model.requests[-1]["messages"][-8:]]
    assert [each["text"] for each in results[1:5]] == ["0", "0", "10", "10"]
    assert (results[5]["result"], results[6]["job_id"]) == ({"n": "1"}, 1)
    assert results[7]["board"] == "sim"


def test_the_step_limit_stops_an_endless_model(device, model):
    device.request("settings", set={"max_steps": 5})
    model.always(call("notes", action="list"))
    assert "limit of 5 steps" in device.ask("go")["last_reply"]
    assert len(model.requests) == 5


def test_keep_alives_do_not_hold_off_the_watchdog(device, model):
    device.request("settings", set={"stall_timeout_s": 1})
    model.script(say("Never finished").stalled())
    state = device.ask("go")
    assert (state["done_kind"], "without progress" in state["last_reply"]) == ("error", True)


def test_a_rate_limit_shows_its_countdown(device, model):
    device.subscribe()
    model.script(fail("rate", retry_after=2), say("Done"))
    request_id = device.submit("go")
    phases = [device.next_event("progress")["phase"] for _ in range(2)]
    assert phases == ["Rate limited, retrying in 2 s", "Rate limited, retrying in 1 s"]
    assert device.finish(request_id)["last_reply"] == "Done"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (say("Half a", finish="length"), "cut off"),
        (say("", finish="filtered"), "withheld"),
    ],
)
def test_an_unfinished_reply_is_not_called_done(device, model, step, words):
    model.script(step, say("Fine"))
    state = device.ask("go")
    assert (state["done_kind"], words in state["last_reply"]) == ("error", True)
    assert device.ask("continue")["last_reply"] == "Fine"


@pytest.mark.parametrize("style", ["openai", "anthropic"])
def test_an_empty_reply_is_asked_for_again_once(device, model_server, style):
    model = model_server(style)
    device.configure_model(model.url, provider=style)
    model.script(say(""), say("Found it"), say(" "), say(""), say("Fine"))

    assert device.ask("go")["last_reply"] == "Found it"
    assert "call load_tools" in str(model.requests[1]["messages"][-1])
    state = device.ask("again")
    assert (state["done_kind"], "empty reply" in state["last_reply"]) == ("error", True)
    assert device.ask("continue")["last_reply"] == "Fine"


@pytest.mark.parametrize(
    ("step", "error"),
    [
        (call("nonsense"), "unknown_tool: the tools are"),
        (call_with("notes", '{"action":"append","name":"a","text":"b"'), "not valid JSON"),
        (call_with("notes", "[]"), "one JSON object"),
        (call("notes"), "action is required"),
        (call("notes", action="burn"), "action must be one of: list, read"),
        (call("notes", action="read", name=7), "name must be of type string"),
        (call("notes", action="read", name="a", offset=-1), "offset must be at least 0"),
        (call("notes", action="read", name="a", offset="1,000"), "must be of type integer"),
        (call("notes", action="read", name="a", offset="1-2"), "must be of type integer"),
        (call("notes", action="read", name="a", offset=1.5), "must be of type integer"),
        (call("notes", action="list", colour="red"), "colour is not an argument"),
        (call("notes", action="append", name="a"), "append needs text"),
    ],
)
def test_a_bad_call_tells_the_model_what_to_do(device, model, step, error):
    model.script(step, say("Sorry"))
    assert device.ask("go")["done_kind"] == "done"
    assert error in model.requests[-1]["messages"][-1]["content"]


def test_without_a_model_the_message_says_where_to_set_one(boot):
    state = boot().ask("hello")
    assert (state["done_kind"], "Settings" in state["last_reply"]) == ("error", True)


def test_an_unset_clock_is_named_and_nothing_is_sent_unverified(boot, model_server):
    device, secure = boot(knows_time=False), model_server(tls=True)
    device.request("fs_write", path="/flash/ca.pem", text=secure.ca_pem)
    device.configure_model(secure.url)
    assert "clock is not set" in device.ask("hello")["last_reply"]
    assert secure.requests == []


def test_a_slow_dns_lookup_blocks_nothing_and_can_be_cancelled(device, model):
    device.hardware.dns.delay_ms = 600_000
    device.configure_model(model.url.replace("127.0.0.1", "localhost"))
    request_id = device.submit("hello")
    device.wait_for(lambda: device.hardware.dns.last_name == "localhost")
    assert device.tool("notes", action="list") == {"notes": []}
    device.request("chat_cancel")
    assert device.finish(request_id)["done_kind"] == "cancelled"


def test_a_call_is_saved_before_it_can_change_anything_and_a_read_with_its_result(device, model):
    device.configure_model(model.url)
    model.script(call("notes", action="list"), call("notes", action="delete", name="plan"))
    device.tool("notes", action="append", name="plan", text="Start")
    device.submit("Tidy up")
    device.wait_for(lambda: device.request("chat_state")["state"] == "waiting_user")
    lines = device.request("fs_read", path="/flash/chats/1.jsonl")["text"].splitlines()
    roles = [json.loads(line)["role"] for line in lines]
    assert roles == ["user", "assistant", "tool", "assistant"]
