"""No alarm or job is lost to a power cut, a wrong clock, a gap in Wi-Fi or a full flash."""

import pytest

from tests.apps.system.test_recorder import elapsed
from tests.firmware.features.schedule.test_apps import COUNTER, install
from tests.firmware.features.schedule.test_jobs import TALLY, history, tally
from tests.firmware.features.schedule.test_screens import flip_switch_beside, turn
from tests.harness.full_flash import fill_flash
from tests.harness.media import samples_of, tone
from tests.harness.model_server import say
from tests.harness.time_travel import jump_to, wake_at


@pytest.fixture
def alarm(device, screen):
    """At 07:00 on Wednesdays. It is an hour before."""
    jump_to(device, "2030-05-01T06:00Z")
    screen.open("Clock")
    for target in ("Alarms", "Add alarm", "Wed", "Save"):
        screen.tap(target)
    screen.wait_for_text("Next today, 07:00")


def answer(screen, button):
    screen.tap(button)
    screen.wait_until_gone("Dismiss")


def test_an_alarm_rings_on_after_a_cut_and_its_snooze_goes_with_it(device, screen, jobs, alarm):
    jump_to(device, "2030-05-01T07:00Z")
    screen.wait_for_text("Alarm · 07:00")
    device.wait_for(lambda: jobs.all()[0]["runs"])  # The card shows before that is stored.
    device.power_off()
    device.hardware.audio.played.clear()
    device.power_on()
    screen.wait_for_text("was due at 2030-05-01 07:00")
    device.wait_for(lambda: any(device.hardware.audio.played))
    answer(screen, "Snooze 5 min")
    wake_at(device, "2030-05-01T07:06Z")
    answer(screen, "Snooze 5 min")
    screen.open("Clock")
    screen.tap("Alarms")
    screen.wait_for_text("Snoozed until 07:11")
    for target in ("Alarm · Wed", "trash", "Delete"):
        screen.tap(target)
    screen.wait_for_text("No alarms")
    assert jobs.all() == []


def test_a_missed_alarm_says_so_until_it_is_seen(device, screen, jobs, alarm):
    wake_at(device, "2030-05-01T09:00Z")
    screen.wait_for_text("Missed alarm · 07:00")
    device.power_cycle()
    screen.wait_for_text("Missed alarm · 07:00")
    assert not any(device.hardware.audio.played) and screen.findings() == []
    answer(screen, "Dismiss")
    device.power_cycle()
    assert not screen.shows("Missed")


def test_a_paused_alarm_stays_off_at_its_new_time(screen, jobs, alarm):
    flip_switch_beside(screen, "Alarm · Wed")
    screen.find("Off")
    screen.tap("Alarm · Wed")
    turn(screen, 0, 1)
    screen.tap("Save")
    screen.find("08:00")
    assert [job["enabled"] for job in jobs.all()] == [False]


def test_a_reminder_sounds_while_the_recorder_goes_on(device, screen, jobs, card_files):
    audio, later = device.hardware.audio, tone(0.5)
    screen.open("Recorder")
    screen.tap("Record")
    screen.wait_for_text("Mic on")
    jobs.add(in_sec=1, do="remind", prompt="Tea")
    device.wait_for(lambda: any(audio.played))
    answer(screen, "Dismiss")
    device.wait_for(lambda: audio.activity == "recording")
    audio.say(later)
    enough_s = elapsed(screen) + 2
    device.wait_for(lambda: elapsed(screen) >= enough_s)
    screen.tap("Stop and save")
    screen.wait_for_text("Memo 20")
    [memo] = [data for path, data in card_files(device).items() if path.endswith(".wav")]
    assert later in samples_of(memo)


def test_a_delay_keeps_its_length_when_the_clock_is_corrected(device, jobs):
    jump_to(device, "2030-05-01T08:00Z")
    job = jobs.add(in_sec=600, **TALLY)
    for hour in ("06", "11"):
        jump_to(device, f"2030-05-01T{hour}:00Z")
        assert f"{hour}:09" <= jobs.do("get", job)["next_run"][11:16] <= f"{hour}:10"
    device.power_cycle()
    jump_to(device, "2030-05-01T08:00Z")
    assert jobs.do("get", job)["next_run"][11:14] == "08:" and not tally(device)


def test_a_year_ahead_and_back_uses_up_no_job(device, screen, jobs):
    jump_to(device, "2030-05-01T08:00Z")
    added = [jobs.add(at="09:00", **TALLY) for _ in range(10)]
    added.append(jobs.add(at="2030-05-02 09:00", do="remind", prompt="Call Ada"))
    added.append(jobs.add(cron_expr="0 12 * * *", do="remind", prompt="Lunch"))
    jump_to(device, "2031-05-01T08:00Z")
    assert [jobs.settled(job)["last_result"] for job in added].count("skipped_missed") == 11
    device.wait_for(lambda: "Lunch was missed" in "".join(history(device)))
    jobs.do("remove", jobs.add(in_sec=600, **TALLY))  # It clears finished jobs away.
    device.power_cycle()
    jump_to(device, "2030-05-01T08:30Z")
    screen.wait_until_gone("Dismiss")
    assert jobs.all() == added


def test_twenty_jobs_that_are_due_at_once_all_run_even_across_a_cut(talker, model, jobs):
    jump_to(talker, "2030-05-01T08:00Z")
    install(talker, "counter", COUNTER)
    asking = [jobs.add(at="09:00", prompt=f"Task {number}") for number in range(20)]
    apps = [jobs.add(at="09:00", do="app", app="counter") for _ in range(3)]
    model.script(say("Never finished").held())
    model.always(say("Done"))
    jump_to(talker, "2030-05-01T09:00Z")
    model.wait_until_held()
    talker.wait_for(lambda: jobs.do("get", apps[-1]).get("last_result") == "ok")
    talker.power_cycle()
    assert [jobs.settled(job)["last_result"] for job in asking[1:] + apps] == ["ok"] * 22


def test_one_off_jobs_wait_out_a_gap_in_wifi(talker, model, jobs):
    model.script(say("Half of this").held())
    model.always(say("Done"))
    cut_off = jobs.add(in_sec=1, prompt="First")
    model.wait_until_held()
    talker.hardware.wifi.in_range = False
    talker.wait_for(lambda: "[info] model: waiting for Wi-Fi" in talker.log)
    due_in_gap = jobs.add(in_sec=1, prompt="Second")
    talker.wait_for(lambda: jobs.do("get", due_in_gap)["last_detail"] == "There is no Wi-Fi.")
    talker.hardware.wifi.in_range = True
    assert [jobs.settled(job)["last_detail"] for job in (cut_off, due_in_gap)] == ["Done"] * 2


def test_a_full_flash_takes_settings_and_snooze_but_no_turn(
    talker, model, screen, jobs, micropython
):
    job = jobs.add(in_sec=9000, do="remind", prompt="Tea")
    fill_flash(talker, micropython)
    model.script(say("word " * 14_000, piece_chars=5000))
    screen.home()  # So that no time goes on drawing it.
    ended = talker.ask("Write a lot")
    assert ended["last_reply"].startswith("The reply was not saved. The device's storage is full")
    assert history(talker)[-1] == ended["last_reply"]
    model.script(say("word " * 4000, piece_chars=5000))
    talker.ask("Less")
    assert "storage is full" in str(talker.request("chat_inject", text="And more"))
    talker.configure_model(model.url, api_key="k" * 200)
    jobs.do("run", job)
    answer(screen, "Snooze 5 min")
    talker.power_cycle()
    assert [job["in_sec"] for job in jobs.all()] == [9000, 300] and not screen.shows("Dismiss")
