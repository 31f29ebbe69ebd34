"""A reminder is promised only from a stored job, and rings."""

from tests.harness.model_server import call, say
from tests.harness.screen import Screen
from tests.harness.time_travel import jump_to, wake_at

PROMISE = "Done! I’ll remind you in 10 minutes."
ADD = call("schedule", action="add", kind="once", in_sec=600, do="remind", prompt="Stretch")


def test_a_reminder_survives_a_power_cycle_and_rings_at_its_local_time(talker, model, jobs, screen):
    jobs.in_zone("Asia/Shanghai")
    jump_to(talker, "2030-05-01T00:00Z")
    fields = {"kind": "cron", "cron_expr": "0 9 * * *", "do": "remind", "prompt": "Water the fern"}
    model.script(call("schedule", action="add", **fields), say("I'll remind you daily at 9."))
    assert talker.ask("Remind me at 9 each day")["last_reply"] == "I'll remind you daily at 9."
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


def test_a_promise_without_a_job_is_sent_back_and_then_replaced(talker, model, jobs):
    past = call("schedule", action="add", kind="once", at="2020-01-01 09:00", prompt="Stretch")
    model.script(say(PROMISE), past, say("**Reminder set.**"))
    talker.subscribe()
    assert talker.ask("remind me in 10 minutes")["last_reply"].startswith("No new reminder")
    model.script(say("Hello"))
    talker.ask("Hi")
    assert talker.next_event("text")["text"] == "Hello"  # Nothing of the promise was streamed.
    assert jobs.all() == []
    model.script(say(PROMISE), ADD, say(PROMISE))
    assert talker.ask("remind me in 10 minutes")["last_reply"] == PROMISE
    shown = [row.get("content") for row in talker.request("chat_session", op="history")["messages"]]
    assert shown.count(PROMISE) == len(jobs.all()) == 1

    listing = call("schedule", action="list")
    model.script(listing, say("Yes, your reminder is set."))
    assert talker.ask("Is it set?")["last_reply"] == "Yes, your reminder is set."
    model.script(listing, say(PROMISE), say(PROMISE))
    assert talker.ask("Also remind me to eat")["last_reply"].startswith("No new reminder")


def test_which_replies_are_promises(micropython):
    def judge(replies):
        from firmware.features.schedule.reminder_claims import claims_reminder

        return [reply for reply in replies if claims_reminder(reply)]

    promises = [
        "No problem, I will remind you not to forget it. Anything else?",
        "Your alarm has been set for 7:00.",
        "好的，没问题，10分钟后提醒你喝水。",
        "已设置提醒。",
    ]
    others = [
        "I could not do it, so no reminder is set.",
        "Is the reminder set for 9 or for 10?",
        "If you give me a time, I'll remind you.",
        "That reminds me of a joke. The table is set.",
        "```\nprint('timer set')\n```",
        "提醒没有设置成功。",
    ]
    assert micropython(judge, promises + others) == promises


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
    model.script(ADD, say(PROMISE))
    assert "until the device's clock is set" in device.ask("remind me in 10 minutes")["last_reply"]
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
