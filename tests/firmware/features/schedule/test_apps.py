"""app_schedule: apps that run in the background."""

from tests.harness.time_travel import jump_to

COUNTER = 'claw.state.set("n", claw.state.get("n", 0) + 1)\nprint(claw.state.get("n"))'


def install(device, name, source):
    text = "import claw\n" + source
    assert device.request("fs_write", path=f"/flash/apps/{name}.py", text=text)["ok"]


def schedule(device, name, source):
    install(device, name, source)
    return device.tool("app_schedule", action="set", app=name, interval_sec=60)


def test_an_app_runs_when_due_keeps_its_state_and_runs_beside_an_open_one(device, jobs):
    jump_to(device, "2030-05-01T08:00Z")
    job = schedule(device, "counter", COUNTER)
    jump_to(device, "2030-05-01T08:01:40Z")
    assert jobs.settled(job)["last_detail"] == "1"
    install(device, "shown", 'claw.ui.label("Hello")')
    assert device.request("app_run", name="shown")["ok"]
    assert jobs.run(job, 2)["last_detail"] == "2"
    assert device.request("app_stop")["ok"]
    changed = device.tool("app_schedule", action="set", app="counter", interval_sec=3600)
    assert device.tool("app_schedule", action="list")["jobs"] == [changed]
    device.tool("app_schedule", action="clear", app="counter")
    assert jobs.all() == []


def test_an_app_that_draws_crashes_and_is_turned_off_as_is_one_whose_file_is_gone(device, jobs):
    job = schedule(device, "painter", 'claw.ui.label("Hello")')
    results = [jobs.run(job, count)["last_result"] for count in (1, 2, 3)]
    assert results == ["failed", "failed", "disabled_crashes"]
    install(device, "gone", COUNTER)
    gone = jobs.add(interval_sec=600, do="app", app="gone")
    assert device.request("fs_remove", path="/flash/apps/gone.py")["ok"]
    assert jobs.do("get", gone)["last_result"] == "disabled_file_error"
    assert [job["enabled"] for job in jobs.all()] == [False, False]
    jobs.add(in_sec=600, do="app", app="painter")
    device.tool("app_delete", name="painter")
    assert [job["id"] for job in jobs.all()] == [gone["id"]]


def test_limits(device):
    for number in range(16):
        schedule(device, f"app{number}", COUNTER)
    install(device, "more", COUNTER)
    for interval_s, cause in ((59, "at least 60"), (10**8, "at most"), (60, "full")):
        reply = device.call_tool("app_schedule", action="set", app="more", interval_sec=interval_s)
        assert cause in reply["err"]
