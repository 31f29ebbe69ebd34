"""One kind of timer and alarm, whoever set it, and both at a glance."""

import re

from tests.firmware.features.schedule.test_screens import turn
from tests.harness.locking import PIN, plant_pin, type_pin
from tests.harness.model_server import call, say
from tests.harness.screen import Screen
from tests.harness.time_travel import jump_to, wake_at


def by_name(device, action, name, **more):
    return device.tool("schedule", action=action, name=name, **more)


def countdowns(screen):
    found = [re.fullmatch(r"(\d+):(\d\d)", text) for text in screen.texts()]
    return [60 * int(match[1]) + int(match[2]) for match in found if match]


def test_ten_minutes_for_the_pasta(talker, model, screen):
    fields = {"action": "add", "in_sec": 600, "do": "remind", "prompt": "Drain it", "name": "Pasta"}
    model.script(call("schedule", **fields), say("Ten minutes."))
    talker.ask("Ten minutes for the pasta")
    screen.home()
    screen.find("Pasta")
    talker.wait_for(lambda: any(540 < left < 600 for left in countdowns(screen)))
    screen.tap("Pasta")
    screen.tap("Pause")
    screen.find("Resume")
    left_s = by_name(talker, "get", "pasta")["left_sec"]
    assert 540 < left_s < 600 and left_s in countdowns(screen) and screen.findings() == []
    screen.tap("+1 min")
    screen.find("Paused")
    talker.wait_for(lambda: left_s + 60 in countdowns(screen))
    model.script(call("schedule", action="remove", name="PASTA"), say("Cancelled."))
    talker.ask("Cancel the pasta")
    screen.find("Start")


def test_a_pause_keeps_the_time_left_across_a_power_cut(device, screen, jobs):
    jump_to(device, "2030-05-01T12:00Z")
    jobs.add(in_sec=3600, prompt="Roast")
    jobs.add(in_sec=7200, do="remind", prompt="Roast potatoes")
    wake_at(device, "2030-05-01T12:30Z")
    left_s = by_name(device, "pause", "roast")["left_sec"]
    assert 1700 < left_s < 1900
    wake_at(device, "2030-05-01T13:00Z")
    extended = by_name(device, "extend", "roast", in_sec=600)
    assert (extended["left_sec"], extended["enabled"]) == (left_s + 600, False)
    assert 0 <= left_s + 600 - by_name(device, "resume", "roast")["left_sec"] < 30
    for name, code in (("oast", "ambiguous"), ("soup", "not_found")):
        assert code in device.call_tool("schedule", action="pause", name=name)["err"]
    alarm = jobs.add(at="07:00", do="remind", prompt="Up")
    refused = device.call_tool("schedule", action="extend", id=alarm["id"], in_sec=60)
    assert "not_a_timer" in refused["err"]


def test_two_that_ring_both_show_and_each_has_its_own_answer(device, screen, jobs):
    for name in ("Eggs", "Tea", "Rice"):
        jobs.add(in_sec=1, do="remind", prompt="Done", name=name)
    screen.find("Rice: Done")
    assert {"Eggs: Done", "Tea: Done"} <= set(screen.texts())
    assert by_name(device, "extend", "rice", in_sec=300)["left_sec"] > 270
    screen.wait_until_gone("Rice: Done")
    screen.tap("Snooze 5 min")
    screen.wait_until_gone("Eggs: Done")
    screen.tap("Dismiss")
    screen.home()
    screen.wait_for_text("Snoozed: Eggs")
    screen.tap("bell")
    screen.wait_for_text("Snoozed until")
    screen.tap("close")
    screen.find("No alarms")


def test_an_alarm_set_by_asking_is_edited_in_clock_and_says_when_it_is_late(device, screen, jobs):
    jump_to(device, "2030-05-01T12:00Z")
    daily = jobs.add(cron_expr="30 6 * * mon-fri", do="remind", prompt="Get up")
    dated = jobs.add(at="2030-05-20 9 pm", do="remind", prompt="Ring Ann about it", name="Ann")
    jobs.add(cron_expr="0 5 * * *", prompt="Sum up the news")
    screen.home()
    screen.find("06:30")
    screen.tap("Get up")
    screen.find("Asks the agent, and does not ring")
    for row in ("Get up · Weekdays", "Ann · 2030-05-20"):
        screen.tap(row)
        turn(screen, 0, 1)
        screen.tap("Save")
        screen.find("Add alarm")
    assert jobs.do("get", daily)["next_run"].startswith("2030-05-02T07:30")
    edited = jobs.do("get", dated)
    assert (edited["at"], edited["prompt"]) == ("2030-05-20 22:00", "Ring Ann about it")
    wake_at(device, "2030-05-03T07:50Z")
    screen.wait_for_text("was due at 2030-05-03 07:30")


def test_the_screen_stays_on_while_charging_and_dims_at_night(device, screen):
    screen.open("Settings")
    screen.scroll_to("Display")
    screen.tap("Display")
    screen.tap_at(620, screen.find("Stay on while charging")["y"] + 30)
    screen.find("22:00 to 07:00")
    device.request("settings", set={"sleep_on_usb_s": 1})
    jump_to(device, "2030-05-01T23:00Z")
    device.wait_for(lambda: device.simulator.frame.backlight == 5)
    screen.home()
    device.wait_for(lambda: device.simulator.frame.backlight == 80)


def test_the_lock_screen_shows_times_and_no_names(boot, micropython, jobs_of):
    device = boot(on=False)
    plant_pin(device, micropython)
    device.power_on()
    device.link.unlock(PIN)
    screen, jobs = Screen(device), jobs_of(device)
    jobs.add(at="04:44", do="remind", prompt="Clinic")
    jobs.add(in_sec=3 * 86400 + 1800, do="remind", prompt="Dough")
    screen.find("04:44")
    screen.find("72 h")
    assert not {"Clinic", "Dough"} & set(screen.texts(all=True))
    type_pin(screen)
    screen.wait_until_gone("Forgot the PIN?")
    screen.home()
    screen.find("Dough")


async def _left_idle(parts):
    import asyncio

    from firmware.features.power import power

    shell, watch = parts.shell, parts.feature(power.Power)
    power.HOME_AFTER_MS, seen = 0, []
    for stays_on, app in ((False, "settings"), (True, "clock"), (True, "settings")):
        parts.settings.update({"stay_on_charging": stays_on})
        shell.open(app)
        await asyncio.sleep_ms(0)
        watch._check_idleness()
        seen.append(shell.app.name)
    return seen


def test_an_idle_screen_that_stays_on_goes_home_but_not_from_an_app(inside):
    assert inside(_left_idle) == ["settings", "clock", "launcher"]


async def _reminded(parts):
    from firmware.features.schedule.ringer import Ringer
    from firmware.features.schedule.scheduler import Scheduler

    ringer, jobs = parts.feature(Ringer), parts.feature(Scheduler).jobs
    for number in range(10):
        ringer.remind("Calendar", f"Event {number}")
    await parts.events.until(("job_finished",), lambda: all(job.runs for job in jobs.all()))
    was_ringing = ringer.is_ringing
    ringer.answer(snoozes=True)
    return was_ringing, ringer.is_ringing, [[job.owner, job.title] for job in jobs.all()]


def test_a_feature_rings_a_bounded_number_of_reminders_and_answers_them(inside):
    assert inside(_reminded) == [True, False, [["snooze", f"Event {n}"] for n in range(2, 10)]]


async def _outside_text_after_listing(parts):
    from agent.caller import AT_DEVICE
    from agent.turn import Turn
    from firmware.features.schedule.ringer import Ringer
    from memory.scratch import Scratch

    async def listed():
        turn = Turn(0, "What is planned?", Scratch(0), parts.events, AT_DEVICE)
        await parts.registry.call_in_turn(turn, "schedule", '{"action": "list"}')
        return turn.outside.sources()

    before = await listed()
    parts.feature(Ringer).remind("Calendar", "An invitation from anyone")
    return before, await listed()


def test_an_appointments_words_in_the_list_of_jobs_are_outside_text(inside):
    assert inside(_outside_text_after_listing) == [[], ["a reminder's words"]]


def test_several_timers_are_named_and_started_by_touch(screen, jobs):
    screen.open("Clock")
    screen.tap("Timer")
    screen.tap("Name, such as Pasta")
    screen.type("tea")
    screen.tap("Done")
    screen.tap("Start")
    screen.tap("Add timer")
    screen.tap("Start")
    screen.find("5 min")
    assert [job["name"].lower() for job in jobs.all()] == ["tea", "5 min"]
