"""An answer about a changed app rests on tool results, or is replaced."""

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
    return reply.startswith("Not verified") and reason in reply and "It works" not in reply


def centre(target="title", **options):
    return call("ui_inspect", action="assert_center", target=target, **{"axis": "x", **options})


def test_a_proven_answer_passes_and_its_hidden_run_ends(answer, device):
    assert answer(*CHANGE, *PROOF, CLAIM) == "It works!"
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
    assert is_refused(answer(*CHANGE, CLAIM, CLAIM), 'Next check: `app_start` with name "demo"')
    device.request("settings", set={"max_steps": 4})
    assert is_refused(answer(*CHANGE, CLAIM), "app_start")


def test_proof_is_of_one_run_of_the_latest_source(answer, device):
    push(device, "other", SOURCE)
    again = [READ, edit("demo", '"two"', '"three"')]
    for reason, steps in [
        ("app_start", [*PROOF, *CHANGE]),
        ("app_start", [*CHANGE, *PROOF, *again]),
        ("app_start", [*CHANGE, *PROOF, call("app_stop")]),
        ("app_start", [*CHANGE, *checks("other")]),
        ("app_start", [*CHANGE, call("app_start", name="demo", foreground=True), CHECK, CRASH]),
        ("ui_inspect", [*CHANGE, *PROOF, START, CRASH]),
        ("app_last_crash", [*CHANGE, START, CHECK, call("app_last_crash", name="other")]),
        ("app_last_crash", [*CHANGE, *PROOF, call("ui_inspect", action="swipe", direction="up")]),
    ]:
        assert is_refused(answer(*steps, CLAIM, CLAIM), reason)


def test_a_fault_is_reported_and_a_restart_does_not_hide_it(answer):
    tap = call("ui_inspect", action="tap", target="go")
    assert is_refused(answer(*CHANGE, START, tap, *PROOF, CLAIM), "line 4: ZeroDivisionError")
    narrow = [READ, edit("demo", "w=200", "w=60")]
    assert is_refused(answer(*narrow, *PROOF, CLAIM), "“go” failed the")
    blank = [READ, edit("demo", "claw.run()", "ui.clear()\nclaw.run()")]
    assert is_refused(answer(*blank, *PROOF, CLAIM), "shows nothing")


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

    push(device, "other", SOURCE)
    other = [call("app_read", name="other"), edit("other", "one", "two"), *checks("other")]
    assert is_refused(answer(*other, *CHANGE, *PROOF, CLAIM), "one app in each request")


def test_centring_needs_the_same_measurement_to_fail_and_then_pass(answer, model):
    move = [READ, edit("demo", "x=10, y=10", 'align="center"')]
    request = "Please CENTRE the title."
    assert answer(START, centre(), *move, *PROOF, centre(), CLAIM, request=request) == "It works!"
    assert [each["pass"] for each in results(model.requests[-1], "ui_inspect")] == [
        False,
        True,
        True,
    ]
    for reason, steps in [
        ("before the change", [*move, *PROOF, centre()]),
        ("before the change", [START, centre("go"), *move, *PROOF, centre("go")]),
        ("before the change", [START, centre(3), *move, *PROOF, centre(3)]),
        ("has not been shown", [START, centre(), *move, *PROOF, centre("go")]),
        ("has not been shown", [START, centre(), *move, *PROOF, centre(tolerance=64)]),
        ("has not been shown", [START, centre(), *CHANGE, *PROOF, centre()]),
    ]:
        assert is_refused(answer(*steps, CLAIM, request=request), reason)


def test_which_requests_ask_for_centring(micropython):
    def ask(requests):
        from firmware.features.app_making.evidence import asks_for_centring

        return [asks_for_centring(request) for request in requests]

    asking = [
        "center",
        "Is it Centered?",
        "off-centre",
        "é centred",
        "把标题居中",
        "让它center一下",
    ]
    others = ["concentrate", "centers", "epicentre", "center_x", "centering", ""]
    assert micropython(ask, asking + others) == [True] * len(asking) + [False] * len(others)


def test_a_result_of_the_wrong_shape_or_a_ninth_app_fails_closed(micropython):
    def problems():
        from firmware.features.app_making.evidence import Evidence

        odd, many = Evidence(""), Evidence("")
        odd.take("app_write", {"name": "a"}, {"ok": True}, None)
        for name in "abcdefghi":
            many.take("app_write", {"name": name}, {"revision": "r", "replaced": None}, None)
        for name in "abcdefgh":
            many.take("app_delete", {"name": name}, {}, None)
        return [odd.gap(None).problem, many.gap(None).problem]

    assert all("could not be checked" in problem for problem in micropython(problems))


def test_an_unproven_answer_is_not_announced_as_ready(answer, screen):
    screen.wait_for_app("chat")
    screen.home()
    assert answer(*CHANGE, CLAIM, CLAIM).startswith("Not verified")
    screen.wait_for_text("Not finished")
