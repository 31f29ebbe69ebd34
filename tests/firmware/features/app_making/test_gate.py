"""An answer about a changed app rests on tool results, or is marked as unchecked."""

from dataclasses import replace

import pytest

from tests.harness.app_making import app, checks, edit, fnv1a32, push, results
from tests.harness.model_server import call, call_with, calls, say

SOURCE = app("""
    ui.label("one", name="title", x=10, y=10)
    ui.button("Go", lambda: 1 // 0, name="go", x=232, y=900, w=200)
    ui.label("Unnamed", x=0, y=500)
""")
CLAIM = say("It works!")
READ = call("app_read", name="demo")
CHANGE = [READ, edit("demo", '"one"', '"two"')]
START, CHECK, CRASH = PROOF = checks("demo")
CHECKED = [("done", "Changed the app “Demo”: checked")]
UNCHECKED = [("warning", "Changed the app “Demo”: not checked")]


@pytest.fixture
def answer(device, model):
    """Runs the steps against a fresh copy of the app, and gives the reply that the user got."""

    def run(*steps, request="Change my app"):
        push(device, "demo", SOURCE)
        device.request("chat_session", op="new")
        model.script(*steps)
        state = device.ask(request)
        assert (state["done_kind"], model.steps_left) == ("done", 0), state
        return state["last_reply"]

    return run


def is_refused(reply, reason):
    return reply.startswith("It works!\n\nNot verified: ") and reason in reply


def receipts(device):
    return [(each["kind"], each["text"]) for each in device.request("chat_state")["receipts"]]


def test_a_proven_answer_passes_and_its_hidden_run_ends(answer, device):
    assert answer(*CHANGE, *PROOF, CLAIM) == "It works!"
    assert receipts(device) == CHECKED
    assert device.call_tool("app_stop")["err"].startswith("not_running")
    assert answer(READ, START, CLAIM) == "It works!"  # Nothing was changed, so nothing is owed.
    assert device.call_tool("app_stop")["ok"]


def test_a_trial_sees_the_owners_data_and_cannot_change_it(device, model):
    counter = """
        ui.label("one"); ui.label(claw.state.get("n", 0), name="n")
        ui.button("Add", lambda: claw.state.set("n", claw.state.get("n", 0) + 1), name="add")
    """
    push(device, "demo", app(counter))
    tap, look = (
        call("ui_inspect", action=a, target=t) for a, t in (("tap", "add"), ("element", "n"))
    )
    model.script(
        START, tap, say("Added one"), *CHANGE, START, tap, START, look, CHECK, CRASH, CLAIM
    )
    device.ask("Count one for me")
    assert device.ask("Change my app")["last_reply"] == "It works!"
    assert results(model.requests[-1], "ui_inspect")[-2]["widget"]["text"] == "2"
    device.tool("app_start", name="demo")
    assert device.tool("ui_inspect", action="element", target="n")["widget"]["text"] == "1"


def test_a_stop_during_a_hidden_start_leaves_nothing_running(device, model):
    push(device, "demo", app("while True: pass"))
    model.script(START)
    request_id = device.submit("Check my app")
    device.wait_for_state(phase="Running app_start")
    device.request("chat_cancel")
    device.finish(request_id)
    assert device.call_tool("app_stop")["err"].startswith("not_running")


def test_a_change_that_the_output_limit_cut_is_still_owed(answer):
    cut = replace(call("app_write", name="demo", source="import"), finish="length")
    assert is_refused(answer(cut, CLAIM), "was not saved")


def test_each_missing_check_is_fed_back_and_no_claim_shows_until_then(answer, device, model):
    device.subscribe()
    steps = [CLAIM, START.saying("It works, surely"), CLAIM, CHECK, CLAIM, CRASH, say("Proven")]
    assert answer(*CHANGE, *steps) == "Proven"
    asked = [request["messages"][-1]["content"] for request in model.requests[3:8:2]]
    for text, wanted in zip(asked, ('app_start` with name "demo"', "ui_inspect", "app_last_crash")):
        assert wanted in text
    device.next_event("turn_finished")
    assert "It works" not in str(device.link.unclaimed) and "Proven" in str(device.link.unclaimed)
    assert "It works" not in str(device.request("chat_session", op="history"))


def test_a_check_that_is_ignored_or_out_of_steps_ends_the_request(answer, device):
    assert is_refused(answer(*CHANGE, CLAIM, CLAIM), "has not been run")
    assert receipts(device) == UNCHECKED
    device.request("settings", set={"max_steps": 4})
    assert is_refused(answer(*CHANGE, CLAIM), "has not been run")


def test_proof_is_of_the_latest_source(answer, device):
    push(device, "other", SOURCE)
    again = [READ, edit("demo", '"two"', '"three"')]
    for reason, steps in [
        ("been run", [*PROOF, *CHANGE]),
        ("been run", [*CHANGE, *PROOF, *again]),
        ("been run", [*CHANGE, *checks("other")]),
        ("layout", [*CHANGE, START, CRASH]),
        ("a crash", [*CHANGE, START, CHECK, call("app_last_crash", name="other")]),
        ("a crash", [*CHANGE, *PROOF, call("ui_inspect", action="swipe", direction="up")]),
    ]:
        assert is_refused(answer(*steps, CLAIM, CLAIM), reason)


def test_a_checked_app_stays_so_when_it_is_stopped_or_shown(answer, device, model, screen):
    assert answer(*CHANGE, *PROOF, call("app_stop"), CLAIM) == "It works!"
    assert answer(*CHANGE, *PROOF, CLAIM, request="Show the data center temperature") == "It works!"
    assert answer(*CHANGE, *PROOF, call("app_start", name="demo", foreground=True), CLAIM) == (
        "It works!"
    )
    assert results(model.requests[-1], "app_start")[-1]["next"].startswith("Verified")
    assert receipts(device) == CHECKED and screen.app == "app"

    timer = "I've added a timer and a reset button"
    assert answer(*CHANGE, *PROOF, say(timer)) == timer
    device.power_cycle()
    screen.wait_for_text(CHECKED[0][1])
    screen.tap("Open")
    screen.wait_for_text("two")


def test_a_subagent_cannot_skip_the_checks(answer, device):
    hand_on, quits = call("subagent", task="Change demo"), [say("Done"), say("Done")]
    assert is_refused(answer(hand_on, *CHANGE, *quits, CLAIM, CLAIM), "has not been run")
    assert receipts(device) == UNCHECKED
    assert answer(hand_on, *CHANGE, *quits, CLAIM, *PROOF, CLAIM) == "It works!"
    assert receipts(device) == CHECKED
    assert answer(hand_on, *CHANGE, *PROOF, say("Done"), CLAIM) == "It works!"
    assert receipts(device) == CHECKED


def test_a_fault_is_reported_and_a_restart_does_not_hide_it(answer, device):
    tap = call("ui_inspect", action="tap", target="go")
    assert is_refused(answer(*CHANGE, START, tap, *PROOF, CLAIM), "line 4: ZeroDivisionError")
    narrow = [READ, edit("demo", "w=200", "w=60")]
    assert is_refused(answer(*narrow, *PROOF, CLAIM), "“go” failed the")
    blank = [READ, edit("demo", "claw.run()", "ui.clear()\nclaw.run()")]
    assert is_refused(answer(*blank, *PROOF, CLAIM), "shows nothing")
    assert receipts(device) == [("warning", "Changed the app “Demo”: it failed its check")]


def test_a_change_that_was_not_saved_fails_closed(answer, device):
    stale = call("app_edit", name="demo", old="two", new="six", expected_revision=fnv1a32(""))
    for steps in [
        [stale],
        [*CHANGE, *PROOF, stale],
        [call_with("app_write", '{"name": "demo", "sour')],
        [call("app_write", name="unplanned", source=SOURCE)],
        [
            calls(
                stale,
                call("app_write", name="demo", source=SOURCE, expected_revision=fnv1a32(SOURCE)),
            ),
            *PROOF,
        ],
    ]:
        assert is_refused(answer(*steps, CLAIM), "was not saved")
    assert answer(stale, *CHANGE, *PROOF, CLAIM) == "It works!"


def test_each_app_of_a_request_is_judged_by_itself(answer, device):
    other = [call("app_read", name="other"), edit("other", "one", "two")]
    push(device, "other", SOURCE)
    assert answer(*other, *checks("other"), *CHANGE, *PROOF, CLAIM) == "It works!"
    push(device, "other", SOURCE)
    assert is_refused(answer(*other, *CHANGE, *PROOF, CLAIM, CLAIM), "the new other")
    assert [kind for kind, _ in receipts(device)] == ["warning", "done"]


def test_an_unproven_answer_is_not_announced_as_ready(answer, screen):
    screen.wait_for_app("chat")
    screen.home()
    assert is_refused(answer(*CHANGE, CLAIM, CLAIM), "demo")
    screen.wait_for_text("Not finished")
