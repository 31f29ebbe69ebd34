"""Jobs that fail: they back off, recover or are given up, and their asker is told once."""

from tests.firmware.features.schedule.test_apps import install
from tests.firmware.features.schedule.test_jobs import YEARLY, history
from tests.harness.model_server import call, fail, say

READING = "import claw\nclaw.tools.call('notes', action='read', name='meter')"


async def minutes_at_which_it_runs(is_down_from, is_down_until, last_minute):
    import asyncio

    from firmware.features.schedule.jobs import Jobs
    from firmware.features.schedule.kind import JobKind
    from firmware.features.schedule.scheduler import Scheduler
    from system.events import Events
    from system.zones import Zone

    class Clock:
        is_set, zone, minute = True, Zone("UTC"), 0

        def now(self):
            return 6_000_000 + 60 * self.minute

        uptime_s = now

    async def read(job, cause):
        ran.append(clock.minute)
        return "failed" if is_down_from <= clock.minute < is_down_until else "ok", ""

    clock, events, ran = Clock(), Events(), []
    scheduler = Scheduler([JobKind("read", "meter", "Read", read)], Jobs(clock, events), events)
    job = scheduler.jobs.add({"interval_sec": 60}, {"do": "read", "meter": "one"})
    asyncio.create_task(scheduler.run())
    while clock.minute < last_minute and job.enabled:
        clock.minute = max(clock.minute + 1, (job.next_run - 6_000_000) // 60)
        scheduler._wake.set()
        while ran[-1:] != [clock.minute] or job.is_under_way:
            await asyncio.sleep_ms(0)
    return ran, job.result


def test_failures_back_off_to_a_quarter_of_an_hour_and_recover(micropython):
    ran, result = micropython(minutes_at_which_it_runs, 2, 40, 50)
    assert (ran, result) == ([1, 2, 3, 4, 6, 10, 18, 33, 48, 49, 50], "ok")


def test_a_week_of_failures_turns_it_off(micropython):
    ran, result = micropython(minutes_at_which_it_runs, 2, 99_999, 99_999)
    assert result == "disabled_crashes" and 0 <= ran[-1] - 2 - 7 * 1440 < 15


def test_the_asker_hears_once_of_a_failure_and_once_of_its_end(device, jobs, screen):
    screen.home()
    job = jobs.add(**YEARLY, name="Meter", source=READING, permissions=["tool:notes"])
    assert [jobs.run(job, count)["last_result"] for count in (1, 2, 3, 4)] == ["failed"] * 4
    screen.wait_for_text("Meter failed")
    device.power_cycle()
    assert jobs.run(job, 5)["enabled"]
    device.tool("notes", action="append", name="meter", text="1")
    jobs.run(job, 6)
    jobs.run(job, 7)
    failed, recovered = history(device)
    assert failed.startswith("Meter failed: OSError") and recovered == "Meter works again."


def test_a_loose_wire_does_not_fill_the_chat(device, jobs):
    source = (
        "import claw\nn = claw.state.get('n', 0)\nclaw.state.set('n', n + 1)\nassert n % 2 == 0"
    )
    job = jobs.add(**YEARLY, name="Meter", source=source)
    for count in range(1, 12):
        jobs.run(job, count)
    assert [line.split()[1] for line in history(device)] == ["ran."] + ["failed:", "works"] * 3


def test_one_that_is_turned_off_says_so_and_comes_back_when_asked(talker, model, jobs):
    install(talker, "typo", "prnt(1)")
    job = jobs.add(**YEARLY, app="typo")
    talker.request("chat_session", op="delete", id=talker.request("chat_state")["session_id"])
    assert [jobs.run(job, count)["enabled"] for count in (1, 2, 3)] == [True, True, False]
    chats = talker.request("chat_session", op="list")["sessions"]
    [own] = [chat["id"] for chat in chats if chat["title"] == "typo"]
    talker.wait_for(lambda: len(history(talker, id=own)) == 2)
    assert history(talker, id=own)[1].startswith("typo was turned off: NameError")
    install(talker, "typo", "print(1)")
    model.script(call("schedule", action="resume", id=job["id"]), say("It is on"))
    talker.ask("Turn it on again")
    assert jobs.run(job, 4)["last_result"] == "ok"
    talker.request("fs_remove", path="/flash/apps/typo.py")
    talker.wait_for(lambda: "Its app was deleted" in history(talker, id=own)[-1])


def test_an_agent_job_whose_model_is_down_tells_it_once(talker, model, jobs):
    job = jobs.add(**YEARLY, prompt="Say the news", name="News")
    model.always(fail("auth"))
    for count in (1, 2, 3):
        jobs.run(job, count)
    assert [line[:11] for line in history(talker)] == ["News failed"]
