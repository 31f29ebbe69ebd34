"""notify and claw.notify, on the screen and in the conversation."""

from tests.firmware.features.schedule.conftest import Jobs
from tests.firmware.features.schedule.test_apps import install
from tests.firmware.features.schedule.test_jobs import YEARLY, history
from tests.harness.model_server import call, say

FLOOD = "import claw\nprint(sum(claw.notify('Alert %d' % n) for n in range(25)))"


def test_the_agent_an_app_and_a_script_each_reach_the_screen(device, model, screen):
    device.configure_model(model.url)
    model.script(call("notify", text="The kettle is hot"), say("Told you"))
    assert "The kettle is hot" in device.ask("Alert me")["receipts"][0]["text"]
    screen.wait_for_text("The kettle is hot")
    device.wait_for(lambda: history(device)[-1] == "The kettle is hot")
    assert screen.findings() == []
    install(device, "egg_timer", "claw.notify('Eggs are done')\nclaw.ui.label('Eggs')")
    device.request("app_run", name="egg_timer")
    screen.wait_for_text("Egg timer: Eggs are done")
    device.subscribe()
    device.tool("script_run", source="import claw\nclaw.notify('Sums are done')")
    assert device.next_event("notification")["text"] == "Sums are done"
    screen.wait_for_text("A script: Sums are done")


def test_a_job_speaks_in_its_conversation_under_its_name(device, screen):
    jobs = Jobs(device)
    job = jobs.add(**YEARLY, name="Door", tool="notify", args={"text": "It is open"})
    made_in = device.request("chat_state")["session_id"]
    device.request("chat_session", op="new")
    jobs.run(job)
    screen.tap("It is open")
    assert device.request("chat_state")["session_id"] == made_in
    assert history(device) == ["It is open"]


async def flood_and_wait(parts):
    from agent.caller import ON_CABLE

    sent, skew = [], [0]
    uptime_s = parts.clock.uptime_s
    parts.clock.uptime_s = lambda: uptime_s() + skew[0]
    parts.events.on("notification", lambda event: sent.append(event["text"]))
    for skew[0] in [0] * 12 + [300, 300]:
        try:
            await parts.registry.call(ON_CABLE, "notify", {"text": "Hot"})
        except Exception as error:
            sent.append(error.code)
    return sent


def test_past_the_rate_limit_alerts_are_counted_and_the_next_says_so(inside):
    late = "Hot\n\n(2 more were held back.)"
    assert inside(flood_and_wait) == ["Hot"] * 10 + ["rate_limited"] * 2 + [late, "rate_limited"]


def test_a_flood_ends_no_script_and_silences_no_other_job(device):
    jobs = Jobs(device)
    first, second = (jobs.add(**YEARLY, source=FLOOD) for _ in range(2))
    assert [jobs.run(first)["last_detail"], jobs.run(first, 2)["last_detail"]] == ["10", "0"]
    assert jobs.run(second)["last_detail"] == "10"


def test_bad_text_and_a_group_that_is_off(device):
    for text in (" ", "x" * 2001):
        assert "1 to 2000 bytes" in device.call_tool("notify", text=text)["err"]
    device.request("settings", set={"tool_groups_off": "notify"})
    assert "switched off" in device.call_tool("script_run", source=FLOOD)["err"]
