"""A new app needs a plan that a person has confirmed."""

import json

from tabclaw.paths import TREE
from tests.harness.app_making import ANSWERS, QUESTIONS, app, approve, checks, plan, push, results
from tests.harness.model_server import call, calls, say

SOURCE = app('ui.label("Hello")')
SAMPLE = TREE / "tests/formats" / "app-plan-1.json"


def write(device, name="game"):
    return device.call_tool("app_write", name=name, source=SOURCE)


def test_a_plan_allows_one_app_with_its_name_in_its_conversation(device, model):
    assert write(device)["err"].startswith("plan_required")
    model.script(
        calls(call("app_plan_request", **plan("game")), call("app_write", name="game", source="1"))
    )
    state = device.ask("Make me a game")
    assert state["done_kind"] == "waiting_user"
    assert write(device)["err"].startswith("plan_required")

    device.power_cycle()
    assert device.request("app_plan_get")["questions"] == QUESTIONS
    model.script(call("app_plan_request", **plan("game")), say("Later"))
    device.finish(approve(device)["request_id"])
    assert "How do you move? Swipe" in model.requests[-2]["messages"][-1]["content"]
    assert results(model.requests[-1], "app_plan_request")[-1].startswith("plan_already_approved")
    assert not device.request("app_plan_get")["pending"]

    assert write(device, "other")["err"].startswith("plan_required")
    device.request("chat_session", op="new")
    assert write(device)["err"].startswith("plan_required")
    device.request("chat_session", op="open", id=state["session_id"])
    assert write(device)["ok"]
    saved = device.request("fs_read", path="/flash/data/app_plans/game.json")["text"]
    assert json.loads(saved) == json.loads(SAMPLE.read_text())
    device.tool("app_delete", name="game")
    assert write(device)["err"].startswith("plan_required")


def test_only_the_exact_plan_is_approved_and_only_when_chat_is_free(device, model):
    old = device.tool("app_plan_request", **plan("game"))["plan_revision"]
    device.tool("app_plan_request", **plan("game", summary="Something else"))
    for code, wrong in [
        ("stale_plan", {"revision": old}),
        ("stale_plan", {"session_id": 99}),
        ("bad_request", {"confirm": False}),
        ("bad_request", {"confirm": None}),
        ("bad_answers", {"answers": ANSWERS[1:]}),
        ("bad_answers", {"answers": [" ", *ANSWERS[1:]]}),
        ("bad_answers", {"answers": [1, 2, 3, 4]}),
    ]:
        assert approve(device, **wrong)["err"] == code
    model.script(say("Thinking it over").held())
    request_id = device.submit("Hello")
    assert approve(device)["err"] == "chat_busy"
    model.release()
    device.finish(request_id)
    assert device.request("app_plan_get")["pending"]
    assert write(device)["err"].startswith("plan_required")


def test_any_way_in_confirms_a_plan_and_sends_the_message_itself(device):
    def waiting():
        revision = device.tool("app_plan_request", **plan("game"))["plan_revision"]
        return {"session_id": 1, "revision": revision}

    cancelled = waiting()
    assert device.request("app_plan_cancel", **cancelled)["ok"]
    assert device.request("app_plan_confirm", answers=ANSWERS, **cancelled)["err"] == "stale_plan"
    confirmed = device.request("app_plan_confirm", answers=ANSWERS, **waiting())
    assert "How do you move? Swipe" in confirmed["text"]
    assert write(device)["ok"]


def test_a_malformed_plan_is_refused_with_the_reason(device):
    def with_options(*options):
        return {"questions": [{"question": "Which?", "options": list(options)}, *QUESTIONS]}

    push(device, "taken", SOURCE)
    for reason, wrong in [
        ("4 to 6 questions, not 3", {"questions": QUESTIONS[1:]}),
        ("4 to 6 questions, not 8", {"questions": QUESTIONS * 2}),
        ("2 to 4 options", with_options("a")),
        ("2 to 4 options", with_options(*"abcde")),
        ("must differ", with_options("a", "a ")),
        ("1 to 120 bytes", with_options("a", "b" * 121)),
        ("bad_name", {"name": "My Game"}),
        ("app_exists", {"name": "taken"}),
    ]:
        assert reason in device.call_tool("app_plan_request", **plan("game") | wrong)["err"]
    assert not device.request("app_plan_get")["pending"]


def test_the_card_keeps_answers_takes_free_text_and_asks_no_model(screen, model):
    screen.device.tool("app_plan_request", **plan("game"))
    screen.tap("5 by 5")
    screen.tap("Next")
    screen.tap("Back")
    screen.tap("4 by 4")
    screen.tap("Next")
    screen.tap("Something else…")
    screen.find("Save")
    screen.keys("By tilting", "Enter")
    screen.find("Next")
    assert screen.findings() == []
    screen.open("Chat")
    for answer in ("Match the device", "No"):
        screen.tap(answer)
        screen.tap("Next")
    screen.find("Build it")
    assert {"4 by 4", "By tilting", "Match the device", "No"} <= set(screen.texts())
    assert screen.findings() == [] and model.requests == []

    model.script(call("app_write", name="game", source=SOURCE), *checks("game"), say("Built"))
    screen.tap("Build it")
    screen.wait_for_text("Built")
    assert screen.findings() == []
    assert "How do you move? By tilting" in model.requests[0]["messages"][-1]["content"]


def test_a_cancelled_plan_allows_nothing(screen):
    revision = screen.device.tool("app_plan_request", **plan("game"))["plan_revision"]
    screen.tap("Cancel")
    screen.wait_until_gone("How big")
    fields = {"confirm": True, "revision": revision, "session_id": 1, "answers": ANSWERS}
    assert screen.device.request("app_plan_approve", **fields)["err"] == "stale_plan"
    assert write(screen.device)["err"].startswith("plan_required")
