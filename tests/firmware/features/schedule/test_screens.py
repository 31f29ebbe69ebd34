"""Clock and Automations, by touch."""

from tests.harness.screen import Screen
from tests.harness.time_travel import jump_to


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
    screen.find("Save")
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
