"""A job's or a subagent's result goes back to the chat that asked for it."""

import json

from tests.harness.model_server import call, say


def test_jobs_answer_in_their_chat_which_sees_no_others(device, office, model, pair):
    pair("ana")
    private = device.tool("schedule", action="add", in_sec=9000, do="remind", prompt="Private")
    model.script(
        call("schedule", action="add", in_sec=9000, prompt="Say the news"),
        call("schedule", action="add", in_sec=1, do="remind", prompt="Tea"),
        call("schedule", action="remove", id=private["id"]),
        call("schedule", action="list"),
        say("Both are stored"),
        say("All quiet"),
    )
    office.write("ana", "Two jobs, please")
    office.wait_for_text("ana", "Reminder: Tea")
    refusal, listing = (request["messages"][-1]["content"] for request in model.requests[3:5])
    news, tea = json.loads(listing)["jobs"]
    assert refusal.startswith("not_found") and tea["name"] == "Tea"
    device.power_cycle()
    device.tool("schedule", action="run", id=news["id"])
    office.wait_for_text("ana", "All quiet")


def test_a_background_task_answers_in_its_chat(office, model, pair):
    def step(request):
        if b"You are a subagent" in request.raw:
            return say("It is 42")
        return say("On it") if b"task_id\\" in request.raw else call("spawn", task="Think")

    pair("ana")
    model.always(step)
    office.write("ana", "Think it over")
    office.wait_for_text("ana", "It is 42")


def test_alerts_reach_the_chat_that_made_the_job_once_wifi_is_back(device, office, model, pair):
    pair("ana")
    source = "import claw\nclaw.notify('Too hot')\nclaw.notify('Far too hot')"
    model.script(
        call("schedule", action="add", interval_sec=9000, source=source),
        call("script_run", source="import claw\nclaw.notify('Testing')"),
        say("It is set"),
    )
    office.write("ana", "Watch the heat")
    office.wait_for_text("ana", "Testing")
    office.wait_for_text("ana", "It is set")
    device.hardware.wifi.in_range = False
    device.wait_for(lambda: device.request("heartbeat")["wifi"] != "online")
    device.tool("schedule", action="run", id=1)
    device.wait_for(lambda: device.tool("schedule", action="get", id=1).get("runs"))
    device.hardware.wifi.in_range = True
    office.wait_for_text("ana", "Too hot")
    office.wait_for_text("ana", "Far too hot")
