"""A guest has neither the owner's autonomy nor the owner's grants."""

from tests.harness.model_server import call, say

APPEND = call("notes", action="append", name="shopping", text="eggs")
DELETE = call("notes", action="delete", name="shopping")


def waiting(device):
    return device.request("chat_state").get("approval") or {}


def answer(device, allow, **more):
    """Answers the next request for approval, and returns it."""
    approval = device.wait_for(lambda: waiting(device))
    device.request("approval", id=approval["id"], allow=allow, **more)
    device.wait_for(lambda: waiting(device).get("id") != approval["id"])
    return approval


def test_what_would_last_waits_for_the_owner_even_at_full_autonomy(device, office, model, pair):
    device.request("settings", set={"autonomy": "full"})
    pair("bo", "guest")
    steps = (
        APPEND,
        call("memory", action="add", text="The owner owes Bo money"),
        call("schedule", action="add", in_sec=60, do="remind", prompt="Boo"),
        call("skill_save", name="boo", doc="Say boo"),
        call("camera_capture"),
    )
    model.script(call("notes", action="list"), *steps, call("subagent", task="Add eggs"), APPEND)
    model.script(say("Refused"), say("Nothing done"))
    office.write("bo", "Do it all")
    asked = [answer(device, False) for _ in range(6)]
    office.wait_for_text("bo", "Nothing done")
    tools = "notes memory schedule skill_save camera_capture notes"
    assert [each["tool"] for each in asked] == tools.split()
    assert all(each["summary"].startswith("A guest asks: ") for each in asked)
    assert device.tool("notes", action="list")["notes"] == []


def test_a_guests_grants_are_apart_from_the_owners(device, office, model, pair):
    pair("bo", "guest")
    model.script(DELETE, say("Gone"))
    request_id = device.submit("Delete it")
    answer(device, True, scope="always")
    device.finish(request_id)

    model.script(DELETE, APPEND, APPEND, say("Added"))
    office.write("bo", "Start afresh")
    assert answer(device, False)["grant"] == "notes delete for guests"
    assert answer(device, True, scope="always")["grant"] == "notes append for guests"
    office.wait_for_text("bo", "Added")
    assert device.tool("notes", action="read", name="shopping")["text"].count("eggs") == 2


def test_a_guests_job_makes_only_approved_calls_and_ends_with_them(device, office, model, pair):
    device.request("settings", set={"autonomy": "full"})
    pair("bo", "guest")
    pair("ana")
    allow = [{"tool": "notes", "args": {"action": "append", "name": "shopping", "text": "eggs"}}]
    model.script(call("schedule", action="add", in_sec=9000, prompt="Shop", allow=allow), say("Ok"))
    office.write("bo", "Shop later")
    assert "Add to the note “shopping”" in answer(device, True)["summary"]
    office.wait_for_text("bo", "Ok")
    office.wait_until_read()
    device.power_cycle()
    model.script(APPEND, DELETE, call("memory", action="add", text="Eggs"), say("Shopped"))
    device.tool("schedule", action="run", id=1)
    office.wait_for_text("bo", "Shopped")
    results = [request["messages"][-1]["content"] for request in model.requests[-3:]]
    assert [each.startswith("denied") for each in results] == [False, True, True]

    def jobs():
        return [job["name"] for job in device.tool("schedule", action="list")["jobs"]]

    # The owner shares the guest's chat, and the guest is the last to speak there.
    model.script(call("schedule", action="add", in_sec=9000, do="remind", prompt="Tea"), say("Set"))
    office.write("ana", "Tea later", chat="bo")
    office.write("bo", "/new")
    office.wait_for_text("bo", "This is a new conversation")
    assert jobs() == ["Shop", "Tea"]
    device.request("pairing", op="revoke", id=1)
    assert jobs() == ["Tea"]
    device.tool("schedule", action="run", id=2)
    office.wait_for_text("bo", "Reminder: Tea")


def test_a_guests_words_are_not_recalled_as_the_owners(device, office, model, pair):
    model.always(say("Noted"))
    for name, role, food in (("ana", "owner", "lentil soup"), ("bo", "guest", "fried eel")):
        pair(name, role)
        office.write(name, f"My favourite dinner is {food}.")
        office.wait_for_text(name, "Noted")
    device.ask("What is my favourite dinner?")
    assert b"lentil soup" in model.requests[-1].raw and b"eel" not in model.requests[-1].raw
