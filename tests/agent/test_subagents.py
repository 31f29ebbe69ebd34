"""Subagents: their limits, their rights, and where their results go."""

import json

from tests.harness.model_server import call, fail, say

DELETE = call("notes", action="delete", name="diary")


def cast(model, **scripts):
    """Each turn follows the script that is named by the last word of its request."""

    def step(request):
        asked = [m["content"] for m in request["messages"] if m["role"] == "user"]
        name = next(n for text in reversed(asked) for n in scripts if n in text.split())
        return scripts[name].pop(0)

    model.always(step)


def results(model):
    """Every tool result that the model has been sent, oldest first."""
    last = [request["messages"][-1] for request in model.requests]
    return [message["content"] for message in last if message["role"] == "tool"]


def history(device):
    rows = device.request("chat_session", op="history")["messages"]
    return [row["content"] for row in rows if "content" in row]


def tasks(device, model):
    model.script(call("spawn_status"), say("Listed"))
    device.ask("List them")
    return [task["status"] for task in json.loads(results(model)[-1])["tasks"]]


def test_a_waiting_subagent_has_its_own_history_and_hands_back_its_result(device, model):
    model.script(
        call("subagent", task="Count"), call("notes", action="list"), say("Zero"), say("0")
    )
    assert device.ask("My secret is plum")["last_reply"] == "0"
    assert b"plum" not in model.requests[1].raw
    assert ", UTC]\nYou are a subagent" in model.requests[1]["messages"][1]["content"]
    assert json.loads(results(model)[-1])["result"] == "Zero"
    assert history(device) == ["My secret is plum", "0"]


def test_its_risky_call_waits_for_the_same_person_in_the_same_chat(device, model):
    device.tool("notes", action="append", name="diary", text="Dear diary")
    model.script(call("subagent", task="Tidy"), DELETE, say("Refused"), say("Over"))
    request_id = device.submit("Tidy")
    state = device.wait_for_state(state="waiting_user")
    assert state["approval"]["session_id"] == state["session_id"]
    device.request("approval", id=state["approval"]["id"], allow=False)
    device.finish(request_id)
    assert device.call_tool("notes", action="read", name="diary")["ok"]


def test_the_subagent_of_an_unattended_job_has_only_the_jobs_rights(device, model):
    later = call("schedule", action="add", in_sec=60, prompt="More")
    model.script(call("subagent", task="Tidy"), DELETE, later, say("Refused"), say("Over"))
    device.tool("schedule", action="add", in_sec=1, prompt="Tidy")
    model.wait_for_requests(5)
    assert results(model)[0].startswith("denied: nobody is here")
    assert results(model)[1].startswith("denied: a scheduled job")


def test_depth_and_time_are_limited(device, model):
    model.script(*[call("subagent", task="Deeper")] * 3, say("2"), say("1"), say("0"))
    assert device.ask("Go")["last_reply"] == "0"
    assert results(model)[0].startswith("too_deep")
    model.script(call("subagent", task="Dawdle", timeout_s=2), say("Slow").stalled(), say("Late"))
    assert device.ask("Go")["last_reply"] == "Late"
    assert results(model)[-1].startswith("subagent_timeout")


def test_count_is_limited_and_stop_ends_them_all(device, model):
    spawns = [call("spawn", task="child")] * 4
    wait = call("spawn_status", task_id=1, wait=True)
    cast(model, child=[say("Working").stalled()] * 3, parent=[*spawns, wait])
    request_id = device.submit("parent")
    model.wait_for_requests(8)
    assert results(model)[-1].startswith("busy")
    device.request("chat_cancel")
    assert device.finish(request_id)["done_kind"] == "cancelled"
    assert tasks(device, model) == ["cancelled"] * 3


def test_a_background_result_comes_to_the_chat_after_the_turn(device, model, screen):
    cast(model, child=[say("It is 42").held()], parent=[call("spawn", task="child"), say("On it")])
    assert device.ask("parent")["last_reply"] == "On it"
    model.wait_until_held()
    assert tasks(device, model) == ["running"]
    screen.home()
    model.release()
    screen.tap("Background task finished")
    screen.wait_for_text("It is 42")
    assert tasks(device, model) == ["done"]
    assert b"It is 42" in model.requests[-1].raw


def test_a_result_that_the_parent_collects_is_not_told_twice(device, model):
    wait = call("spawn_status", task_id=1, wait=True)
    cast(model, child=[say("It is 42")], parent=[call("spawn", task="child"), wait, say("Known")])
    device.ask("parent")
    assert json.loads(results(model)[-1])["result"] == "It is 42"
    assert tasks(device, model) == ["done"]
    assert history(device) == ["parent", "Known", "List them", "Listed"]


def test_a_background_task_ends_when_its_parent_fails(device, model):
    cast(
        model, child=[say("Working").stalled()], parent=[call("spawn", task="child"), fail("auth")]
    )
    assert device.ask("parent")["done_kind"] == "error"
    cast(model, child=[say("Working").stalled()], them=[call("spawn_status"), say("Listed")])
    device.ask("List them")
    assert json.loads(results(model)[-1])["tasks"][0]["status"] == "cancelled"


def leave_one_running(device, model):
    cast(model, child=[say("It is 42").held()], parent=[call("spawn", task="child"), say("On it")])
    session_id = device.ask("parent")["session_id"]
    model.wait_until_held()
    device.subscribe()
    return session_id


def test_a_task_that_outlasts_its_turn_shows_and_can_be_stopped(device, model, screen):
    leave_one_running(device, model)
    screen.wait_for_text("Background task")
    screen.touch("down", 360, 1255)
    screen.wait_for_text("Stop this task?")
    screen.touch("up")
    screen.tap("Stop task")
    assert device.next_event("subagent_finished")["status"] == "cancelled"
    screen.wait_until_gone("Background task")


def test_deleting_its_conversation_ends_a_background_task(device, model):
    device.request("chat_session", op="delete", id=leave_one_running(device, model))
    assert device.next_event("subagent_finished")["status"] == "cancelled"
    assert history(device) == []
