"""Clock and Automations, by touch."""

from tests.harness.model_server import call, say
from tests.harness.screen import Screen
from tests.harness.time_travel import jump_to, wake_at


def wheels(screen):
    return screen.device.wait_for(
        lambda: [widget for widget in screen.tree()["widgets"] if widget["type"] == "roller"]
    )


def turn(screen, index, rows):
    """Taps the row that is this far below the chosen one."""
    wheel = wheels(screen)[index]
    screen.tap_at(wheel["x"] + wheel["w"] // 2, wheel["y"] + wheel["h"] * (5 + 2 * rows) // 10)
    screen.device.wait_for(lambda: wheels(screen)[index]["value"] == wheel["value"] + rows)


def flip_switch_beside(screen, text):
    screen.tap_at(620, screen.find(text)["y"] + 20)


def test_an_alarm_is_set_rings_and_is_deleted(device, screen, jobs):
    jobs.in_zone("Europe/Paris")
    jump_to(device, "2030-05-01T06:00+02:00")
    screen.open("Clock")
    screen.wait_for_text("Wednesday, 1 May")
    screen.tap("Alarms")
    screen.tap("Add alarm")
    turn(screen, 0, -1)
    turn(screen, 1, 2)
    screen.tap("Wed")
    screen.keys("Run")
    screen.wait_for_text("Run")
    screen.tap("Save")
    screen.wait_for_text("Next today, 06:02")
    assert screen.shows("Run · Wed") and screen.findings() == []
    device.power_cycle()
    jump_to(device, "2030-05-01T06:02+02:00")
    screen.wait_for_text("Alarm · 06:02")
    screen.tap("Dismiss")
    screen.open("Clock")
    screen.tap("Alarms")
    flip_switch_beside(screen, "Run · Wed")
    screen.find("Off")
    screen.tap("Run · Wed")
    screen.tap("trash")
    screen.tap("Delete")
    screen.wait_for_text("No alarms")
    assert jobs.all() == []


def test_there_are_eight_alarms(screen, jobs):
    screen.open("Clock")
    screen.tap("Alarms")
    for count in range(1, 9):
        screen.scroll_to("Add alarm")
        screen.tap("Add alarm")
        screen.tap("Save")
        screen.device.wait_for(lambda count=count: len(jobs.all()) == count)
    assert "Add alarm" not in screen.texts(all=True)


def test_the_timer_pauses_and_rings_even_without_the_time(boot, jobs_of):
    screen = Screen(boot(knows_time=False))
    jobs = jobs_of(screen.device)
    screen.open("Clock")
    screen.tap("Timer")
    screen.tap("Start")
    screen.tap("Pause")
    screen.find("Resume")
    assert [job["enabled"] for job in jobs.all()] == [False]
    screen.tap("Cancel")
    wheel = wheels(screen)[1]
    screen.drag((360, wheel["y"] + 10), (360, wheel["y"] + 600))
    screen.device.wait_for(lambda: wheels(screen)[1]["value"] == 0)
    screen.tap("Start")
    screen.wait_for_text("Turn a wheel")
    turn(screen, 2, 1)
    screen.tap("Start")
    screen.wait_for_text("Time is up")
    screen.tap("Dismiss")
    assert jobs.all() == []


def test_the_stopwatch_goes_on_while_the_app_is_closed(screen):
    screen.open("Clock")
    screen.tap("Stopwatch")
    screen.tap("Start")
    screen.tap("Lap")
    screen.open("Clock")
    screen.find("Lap 1")
    screen.device.wait_for(lambda: "00:00" not in screen.texts())
    screen.tap("Stop")
    assert screen.findings() == []
    screen.tap("Reset")
    screen.wait_until_gone("Lap 1")
    assert {"00:00", ".0"} <= set(screen.texts())


def test_automations_runs_edits_turns_off_and_deletes(device, screen, jobs):
    screen.open("Automations")
    screen.wait_for_text("Nothing is scheduled")
    job = jobs.add(interval_sec=3600, do="emit", event_type="tick", name="Ticker")
    screen.wait_for_text("Every hour")
    assert screen.findings() == []
    screen.tap("Ticker")
    screen.tap("Run now")
    screen.wait_for_text("It raised tick.")
    assert screen.findings() == []
    screen.tap("Edit")
    turn(screen, 0, -1)
    screen.tap("Save")
    screen.wait_for_text("Every 30 minutes")
    screen.tap("back")
    flip_switch_beside(screen, "Every 30 minutes")
    screen.tap("Off")
    screen.tap("Run now")
    screen.wait_for_text("It is turned off")
    assert jobs.do("get", job)["runs"] == 1
    screen.tap("trash")
    screen.tap("Keep")
    screen.tap("trash")
    screen.tap("Delete")
    screen.wait_for_text("Nothing is scheduled")


def test_a_bad_edit_is_refused_and_changes_nothing(screen, jobs):
    job = jobs.add(cron_expr="0 9 * * 1", do="remind", prompt="Bins")
    screen.open("Automations")
    screen.tap("Mon at 09:00")
    screen.tap("Edit")
    screen.tap("Type a rule")
    screen.keys("9", "Enter")
    screen.wait_for_text("0 9 * * 19")
    screen.tap("Save")
    screen.wait_for_text("weekday must be from 0 to 7")
    assert jobs.all() == [job]
    screen.keys("", "Backspace")
    screen.keys("-5")
    screen.wait_for_text("0 9 * * 1-5")
    screen.tap("Save")
    screen.wait_for_text("Weekdays at 09:00")


def test_a_daily_time_is_turned_or_typed(screen, jobs):
    job = jobs.add(cron_expr="30 7 * * *", prompt="Sum up the weather")
    screen.open("Automations")
    screen.tap("Every day at 07:30")
    screen.tap("Edit")
    turn(screen, 0, 2)
    screen.tap("Sun")
    assert screen.findings() == []
    screen.tap("Save")
    screen.find("Run now")
    assert jobs.do("get", job)["cron_expr"] == "30 9 * * 1,2,3,4,5,6"
    screen.tap("Edit")
    screen.tap("Type a rule")
    screen.keys("", *["Backspace"] * 30)
    screen.keys("8:00")
    screen.find("8:00")
    screen.tap("Save")
    screen.find("Every day at 08:00")


def test_a_result_is_formatted_and_whole_and_a_failure_looks_like_one(talker, screen, jobs, model):
    reply = "## Outlook\n**Rain** at noon\n\n" + "Clouds drift by. " * 40 + "\n\n- Take a coat"
    model.script(say(reply), call("notes", action="delete", name="x"), say("I could not."))
    job = jobs.add(interval_sec=3600, prompt="Weather")
    screen.open("Automations")
    jobs.run(job)
    screen.wait_for_text("Outlook Rain at noon")
    talker.power_cycle()
    screen.open("Automations")
    screen.tap("Every hour")
    screen.find("Rain at noon")
    screen.scroll_to("Take a coat")
    assert not any("#" in text or "*" in text for text in screen.texts(all=True))
    screen.tap("Run now")
    screen.find("Weather: notes was denied")
    shown = [widget.get("icon") for widget in screen.tree()["widgets"]]
    assert "alert" in shown and "checked" not in shown
    screen.scroll_to("Open its conversation", upwards=True)
    screen.tap("Open its conversation")
    screen.wait_for_app("chat")


def test_a_tools_result_is_shown_in_words(device, screen, jobs, shots):
    job = jobs.add(interval_sec=3600, do="tool", tool="hw_diag", args={"action": "imu"})
    assert jobs.run(job)["last_detail"].startswith("{")
    screen.open("Automations")
    screen.tap("Every hour")
    screen.wait_for_text("accel g: 0.0, 0.0, 1.0\n")
    shots.take(screen, "automations-tool-result")
    told = device.request("schedule_get", id=job["id"])["schedule"]
    assert "{" not in told["output"] + told["detail"]


def test_each_late_alarm_says_when_it_was_due(device, screen, jobs):
    jump_to(device, "2030-05-01T06:00Z")
    for minute in (0, 10):
        jobs.add(cron_expr=f"{minute} 7 * * *", do="remind", prompt=f"Up at {minute}")
    wake_at(device, "2030-05-01T07:30Z")
    screen.find("was due at 2030-05-01 07:00")
    screen.find("was due at 2030-05-01 07:10")


def test_the_editor_opens_on_the_first_line(inside):
    async def script(parts):
        import asyncio

        from firmware.features.schedule.pages import editor
        from firmware.features.schedule.scheduler import Scheduler

        jobs, scrolled = parts.feature(Scheduler).jobs, []
        for words in (12, 24, 200):
            job = jobs.add({"interval_sec": 600}, {"do": "agent", "prompt": "Weather " * words})
            parts.shell.push(editor.edit, jobs, job)
            await parts.shell.drawing.page_shown.wait()
            area = parts.shell.pages[-1].field.frame.get_child(0)
            while area.is_scrolling():
                await asyncio.sleep_ms(20)
            scrolled.append(area.get_scroll_y())
        return scrolled

    assert inside(script) == [0, 0, 0]
