"""A person says yes, not the model."""

import pytest

from tests.harness.model_server import call, say

DELETE = call("notes", action="delete", name="diary")


@pytest.fixture(autouse=True)
def diary(device):
    device.tool("notes", action="append", name="diary", text="Dear diary")


def has_diary(device):
    return device.call_tool("notes", action="read", name="diary")["ok"]


def decisions(device):
    entries = reversed(device.request("audit", max=100)["entries"])
    return [(entry["decision"], entry["by"]) for entry in entries if entry["by"] != "usb"]


def answer(device, model, step=DELETE, **reply):
    model.script(step, say("Over"))
    request_id = device.submit("Delete my diary")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    assert device.request("approval", id=approval["id"], **reply)["type"] == "ack"
    device.finish(request_id)
    return approval


def unprompted(device, model, step=DELETE):
    """The tool's result in a turn that must end with nobody answering."""
    model.script(step, say("Over"))
    device.ask("Do it")
    return model.requests[-1]["messages"][-1]["content"]


def test_an_allowed_call_runs_and_shows_what_will_happen(device, model):
    approval = answer(device, model, allow=True)
    assert approval["tool"] == "notes"
    assert approval["summary"] == "Delete the note “diary”. This cannot be undone."
    assert not has_diary(device)
    assert device.request("approval", id=approval["id"], allow=True)["err"] == "no_such_approval"
    answer(device, model, allow=False)
    assert decisions(device) == [("once", "person"), ("deny", "person")]


def test_confirm_and_consent_from_the_model_grant_nothing(device, model):
    step = call("notes", action="delete", name="diary", confirm=True, consent=True)
    answer(device, model, step, allow=False)
    assert has_diary(device)
    assert model.requests[-1]["messages"][-1]["content"].startswith("denied: the user said no")


def test_only_a_true_answer_to_the_waiting_question_counts(device, model):
    model.script(DELETE)
    device.submit("Delete my diary")
    id = device.wait_for_state(state="waiting_user")["approval"]["id"]
    assert device.request("approval", id=id + 1, allow=True)["err"] == "no_such_approval"
    assert device.request("approval", id=id, allow="false")["err"] == "bad_request"
    device.request("chat_cancel")
    device.wait_for_state(state="idle")
    assert has_diary(device)
    assert decisions(device) == [("deny", "cancel")]


def test_silence_denies_and_is_no_stall(device, model):
    device.request("settings", set={"approval_timeout_s": 1})
    assert unprompted(device, model).startswith("denied: nobody answered")
    assert has_diary(device)
    assert decisions(device) == [("deny", "timeout")]


def test_a_grant_for_this_chat_ends_with_it(device, model):
    answer(device, model, allow=True, scope="chat")
    assert unprompted(device, model).startswith("not_found")
    device.request("chat_session", op="new")
    answer(device, model, allow=False)
    assert decisions(device) == [("chat", "person"), ("once", "grant"), ("deny", "person")]


def test_always_lasts_until_it_is_revoked(device, model):
    answer(device, model, allow=True, scope="always")
    device.power_cycle()
    device.request("chat_session", op="new")
    assert unprompted(device, model).startswith("not_found")
    assert device.request("grants")["always"] == ["notes delete"]
    assert device.request("grants", revoke="notes delete")["always"] == []
    answer(device, model, allow=False)


def test_read_only_refuses_every_change_whatever_was_granted(device, model):
    answer(device, model, call("notes", action="delete", name="other"), allow=True, scope="always")
    device.request("settings", set={"autonomy": "read-only"})
    assert "read-only" in unprompted(device, model)
    assert "read-only" in unprompted(
        device, model, call("notes", action="edit", name="diary", text="")
    )
    assert "Dear diary" in unprompted(device, model, call("notes", action="read", name="diary"))


def test_full_autonomy_does_not_ask_but_still_records(device, model):
    device.request("settings", set={"autonomy": "full"})
    unprompted(device, model)
    assert not has_diary(device)
    assert decisions(device) == [("once", "autonomy")]


def test_the_cable_is_audited_and_not_prompted(device):
    device.tool("notes", action="delete", name="diary", confirm=True)
    latest = device.request("audit", max=1)["entries"][0]
    assert (latest["tool"], latest["risk"], latest["by"]) == ("notes", "destructive", "usb")


def test_the_audit_log_is_bounded_and_keeps_the_newest(micropython):
    def flood():
        import os

        from system import files
        from tools_registry.audit import Audit
        from tools_registry.tool import Action

        class Unset:
            is_set = False

        files.make_folders("/flash/system")
        audit = Audit(Unset())
        for number in range(1000):
            audit.record("tool", Action("read", f"{number} " + "x" * 999), "once", "usb", 0)
        stored = sum(files.size("/flash/system/" + name) for name in os.listdir("/flash/system"))
        return stored, [int(entry["summary"].split()[0]) for entry in audit.latest(80)]

    stored, numbers = micropython(flood)
    assert stored < 66 * 1024
    assert numbers == list(range(999, 919, -1))


def test_only_a_permission_for_a_whole_tool_covers_more_than_it_names(micropython):
    def covering(cases):
        from tools_registry.grants import covers

        return [covers([held], wanted) == held for held, wanted in cases]

    covered = [("notes", "notes"), ("tool:i2c", "tool:i2c"), ("tool:i2c", "tool:i2c port_a")]
    others = [
        ("i2c", "i2c port_a"),
        ("notes", "notes for guests"),
        ("tool:i2c port_a", "tool:i2c"),
        ("tool:i2c", "tool:i2c_scan"),
        ("http:example.com", "http:example.com:8080"),
    ]
    assert micropython(covering, covered + others) == [True] * 3 + [False] * 5


def test_however_a_question_ends_it_is_audited_once_and_withdrawn(micropython):
    def endings():
        import asyncio

        from system import keys
        from tools_registry.consent import Consent, Question
        from tools_registry.tool import Action

        seen = []

        class Log:
            def record(self, tool, action, decision, by, session_id):
                seen.append(f"{decision} by {by}")

        class Shown(Question):
            def show(self):
                seen.append("shown")

            def withdraw(self):
                seen.append("withdrawn")

        async def end(timeout_s, act):
            question = Shown("tool", Action("sensitive", "Look"))
            task = asyncio.create_task(
                Consent({keys.APPROVAL_TIMEOUT_S: timeout_s}, Log()).ask(question)
            )
            await asyncio.sleep_ms(0)
            act(question, task)
            await asyncio.gather(task, return_exceptions=True)

        def answer(question, task):
            seen.append([question.settle(each) for each in ("maybe", "chat", "deny")])

        asyncio.run(end(60, answer))
        asyncio.run(end(0, lambda question, task: None))
        asyncio.run(end(60, lambda question, task: task.cancel()))
        return seen

    assert micropython(endings) == [
        *("shown", [False, True, False], "chat by person", "withdrawn"),
        *("shown", "deny by timeout", "withdrawn"),
        *("shown", "deny by cancel", "withdrawn"),
    ]
