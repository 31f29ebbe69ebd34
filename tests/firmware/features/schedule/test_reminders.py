"""A reminder has a receipt that is made of the stored job, and rings."""

from tests.harness.model_server import call, say
from tests.harness.screen import Screen
from tests.harness.time_travel import jump_to, wake_at

PROMISE = "Done! I’ll remind you in 10 minutes."
ADD = call("schedule", action="add", kind="once", in_sec=600, do="remind", prompt="Stretch")


def receipts(device):
    return [each["text"] for each in device.request("chat_state")["receipts"]]


def test_a_reminder_survives_a_power_cycle_and_rings_at_its_local_time(talker, model, jobs, screen):
    jobs.in_zone("Asia/Shanghai")
    jump_to(talker, "2030-05-01T00:00Z")
    fields = {"kind": "cron", "cron_expr": "0 9 * * *", "do": "remind", "prompt": "Water the fern"}
    model.script(call("schedule", action="add", **fields), say("I'll remind you daily at 9."))
    assert talker.ask("Remind me at 9 each day")["last_reply"] == "I'll remind you daily at 9."
    assert receipts(talker) == [
        "Reminder (Every day at 09:00), next on Wed 2030-05-01 09:00: “Water the fern”"
    ]
    [job] = jobs.all()
    assert job["next_run"] == "2030-05-01T09:00:00+08:00"
    wake_at(talker, "2030-05-01T00:30Z")
    assert jobs.all() == [job]
    screen.wait_for_text("I'll remind you daily")
    jump_to(talker, "2030-05-01T00:59:58Z")
    screen.wait_for_text("Reminder · 09:00")
    talker.wait_for(lambda: any(talker.hardware.audio.played))
    screen.tap("Dismiss")
    screen.wait_until_gone("Dismiss")
    screen.wait_for_text("Reminder: Water the fern")
    assert jobs.settled(job)["next_run"] == "2030-05-02T09:00:00+08:00"
    model.script(say("Good"))
    assert talker.ask("Watered")["last_reply"] == "Good"


def test_only_a_job_that_will_run_lifts_the_caveat(talker, model, jobs):
    jump_to(talker, "2030-05-01T07:00Z")
    at = lambda time: call("schedule", action="add", at=time, do="remind", prompt="Tea")  # noqa: E731
    act = lambda action: call("schedule", action=action, id=1)  # noqa: E731
    reminder = "Reminder for Wed 2030-05-01 08:00: “Tea”"
    for steps, shown, caveat in [
        ([at("2020-01-01 09:00")], [], "Nothing was changed or scheduled"),
        ([at("08:00")], [reminder], ""),
        ([act("list")], [], "Nothing was changed or scheduled"),
        ([act("pause")], ["Paused “Tea”"], "Nothing was scheduled on the device"),
        ([act("resume")], [reminder], ""),
        (
            [act("resume"), act("remove")],
            ["Cancelled “Tea”"],
            "Nothing was scheduled on the device",
        ),
    ]:
        model.script(*steps, say(PROMISE))
        state = talker.ask("Go")
        assert (state["last_reply"], receipts(talker), state["caveat"]) == (PROMISE, shown, caveat)


def test_it_rings_even_if_the_model_chose_an_agent_job_and_can_be_snoozed(
    talker, model, screen, jobs
):
    add = call("schedule", action="add", kind="once", in_sec=1, prompt="Tea")
    model.script(add, say("I'll remind you."), say("Your tea is ready"))
    talker.ask("Remind me in a second")
    screen.tap("Snooze 5 min")
    screen.wait_for_text("Your tea is ready")
    assert [(job["name"], job["in_sec"]) for job in jobs.all() if job["enabled"]] == [("Tea", 300)]


def test_with_the_clock_unset_a_job_waits_and_says_so(boot, model, jobs_of):
    device = boot(knows_time=False)
    device.configure_model(model.url)
    jobs, screen = jobs_of(device), Screen(device)
    model.script(call("schedule", action="add", in_sec=600, do="agent", prompt="Hi"), say(PROMISE))
    assert device.ask("remind me in 10 minutes")["last_reply"] == PROMISE
    assert "waiting until the device's clock is set" in receipts(device)[0]
    daily = jobs.add(kind="cron", cron_expr="0 9 * * *", prompt="News")
    assert daily["next_run"] is None and "clock is not set" in daily["waiting"]
    screen.open("Automations")
    screen.wait_for_text("Waiting for the clock")
    jump_to(device, "2030-05-01T08:00:30Z")
    screen.wait_for_text("Next today, 09:00")
    assert jobs.all()[0]["next_run"][:16] in ("2030-05-01T08:10", "2030-05-01T08:09")


def test_a_reminder_lights_a_dark_screen(device, jobs):
    job = jobs.add(in_sec=9000, do="remind", prompt="Wake up")
    device.request("settings", set={"sleep_on_usb_s": 1})
    device.wait_for(lambda: device.simulator.frame.backlight == 0)
    device.request("settings", set={"sleep_on_usb_s": 600})
    jobs.do("run", job)
    device.wait_for(lambda: device.simulator.frame.backlight > 0)
