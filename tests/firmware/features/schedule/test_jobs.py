"""Every trigger and action, what an unattended job may do, and runs that were missed."""

import json

from tabclaw.paths import TREE
from tests.harness.model_server import call, fail, say
from tests.harness.time_travel import jump_to, wake_at

SAMPLE = TREE / "tests/formats" / "job-1.json"
TALLY = {"do": "tool", "tool": "notes", "args": {"action": "append", "name": "tally", "text": "x"}}
DELETE = {"action": "delete", "name": "tally"}
YEARLY = {"kind": "interval", "interval_sec": 365 * 86400}


def tally(device):
    return device.call_tool("notes", action="read", name="tally").get("result", {}).get("text", "")


def history(device, **which):
    rows = device.request("chat_session", op="history", **which)["messages"]
    return [row["content"] for row in rows if "content" in row]


def test_an_interval_calls_a_tool_without_a_model_until_it_is_paused(device, jobs):
    job = jobs.add(kind="interval", interval_sec=1, **TALLY)
    assert jobs.settled(job, 2)["last_result"] == "ok"
    assert jobs.do("pause", job)["next_run"] is None
    assert tally(device).count("x") >= 2
    assert len(history(device)) == 1  # It speaks once, and not at every run.
    assert device.call_tool("schedule", action="run", id=job["id"])["err"].startswith("disabled")
    device.power_cycle()
    assert not jobs.do("get", job)["enabled"]
    assert jobs.do("resume", job)["next_run"]
    jobs.do("remove", job)
    device.power_cycle()
    assert jobs.all() == []
    assert jobs.add(**YEARLY, **TALLY)["id"] > job["id"]


def test_an_agent_job_answers_where_it_was_made_and_makes_no_jobs(talker, model, jobs):
    job = jobs.add(**YEARLY, prompt="Say the news")
    made_in = talker.request("chat_state")["session_id"]
    talker.request("chat_session", op="new")
    model.script(call("schedule", action="add", in_sec=5, prompt="Again"), say("All quiet"))
    assert jobs.run(job)["last_detail"].endswith("All quiet")
    assert "cannot make" in model.requests[-1]["messages"][-1]["content"]
    assert history(talker, id=made_in)[-1] == "All quiet" and history(talker) == []
    talker.request("chat_session", op="delete", id=made_in)
    model.script(fail("auth"))
    assert jobs.run(job, 2)["last_result"] == "failed"
    model.script(say("Never finished").held())
    jobs.do("run", job)
    model.wait_until_held()
    assert talker.call_tool("schedule", action="run", id=job["id"])["err"].startswith("busy")
    talker.power_cycle()
    assert jobs.do("get", job)["last_result"] == "interrupted"


def test_an_unattended_job_has_only_what_was_approved_when_it_was_made(talker, model, jobs):
    talker.tool("notes", **TALLY["args"])
    allow = [{"tool": "notes", "args": DELETE}]
    for allowed in (False, True):
        model.script(
            call("schedule", action="add", prompt="Tidy", allow=allow, **YEARLY), say("Ok")
        )
        request_id = talker.submit("Tidy up each year")
        approval = talker.wait_for_state(state="waiting_user")["approval"]
        assert "Delete the note “tally”" in approval["summary"]
        talker.request("approval", id=approval["id"], allow=allowed)
        talker.finish(request_id)
    [granted] = jobs.all()

    model.script(call("notes", action="delete", name="other"), say("Ok"))
    request_id = talker.submit("Delete another")
    approval = talker.wait_for_state(state="waiting_user")["approval"]
    talker.request("approval", id=approval["id"], allow=True, scope="always")
    talker.finish(request_id)
    model.script(call("notes", **DELETE), say("All tidy"))
    plain = jobs.run(jobs.add(prompt="Tidy", **YEARLY))
    assert (plain["last_result"], plain["last_detail"]) == ("failed", "notes was denied. All tidy")
    assert tally(talker)

    talker.power_cycle()
    model.script(call("notes", **DELETE), say("All tidy"))
    assert jobs.run(granted)["last_result"] == "ok" and not tally(talker)


def test_setting_off_a_job_that_has_grants_asks_again(talker, model, jobs):
    jobs.add(**YEARLY, do="emit", event_type="tidy")
    granted = jobs.add(trigger_event="tidy", do="tool", tool="notes", args=DELETE)
    far = jobs.add(**YEARLY, do="emit", event_type="far")
    jobs.add(trigger_event="far", do="emit", event_type="near")
    jobs.add(trigger_event="near", do="emit", event_type="tidy")
    jobs.add(trigger_event="near", do="emit", event_type="far")
    for step in (
        call("schedule", action="run", id=granted["id"]),
        call("schedule", action="add", in_sec=1, do="emit", event_type="tidy"),
        call("schedule", action="add", in_sec=1, do="emit", event_type="far"),
        call("schedule", action="run", id=far["id"]),
    ):
        model.script(step, say("Refused"))
        request_id = talker.submit("Set it off")
        approval = talker.wait_for_state(state="waiting_user")["approval"]
        assert "notes delete" in approval["summary"]
        talker.request("approval", id=approval["id"], allow=False)
        talker.finish(request_id)
    assert "runs" not in jobs.do("get", granted)


def test_a_tool_job_obeys_the_read_only_setting(device, jobs):
    job = jobs.add(**YEARLY, **TALLY)
    device.request("settings", set={"autonomy": "read_only"})
    assert jobs.run(job)["last_detail"].startswith("denied") and not tally(device)


def test_events_start_jobs_and_a_ring_of_jobs_ends(device, jobs):
    jobs.add(kind="on_event", trigger_event="shake", do="emit", event_type="ping")
    jobs.add(trigger_event="ping", do="emit", event_type="pong")
    echo = jobs.add(trigger_event="pong", do="emit", event_type="ping")
    at_boot = [jobs.add(trigger_event=name, **TALLY) for name in ("boot", "wifi_connected")]
    device.hardware.imu.perform("shake")
    assert jobs.settled(echo)["runs"] == 1
    assert not tally(device)
    device.power_cycle()
    assert [jobs.settled(job)["runs"] for job in at_boot] == [1, 1]


def test_runs_missed_while_off(device, jobs, screen):
    jump_to(device, "2030-05-01T08:00Z")
    stale = jobs.add(cron_expr="0 9 * * *", **TALLY)
    once = jobs.add(at="09:00", **TALLY)
    recent = jobs.add(cron_expr="*/10 * * * *", **TALLY)
    reminder = jobs.add(at="09:00", do="remind", prompt="Call Ada")
    wake_at(device, "2030-05-04T12:01Z")
    results = [jobs.settled(job) for job in (stale, once, recent, reminder)]
    assert [job["last_result"] for job in results] == ["skipped_missed"] * 2 + ["ok"] * 2
    assert results[0]["next_run"] == "2030-05-05T09:00:00+00:00"
    assert tally(device).count("x") == 1
    screen.wait_for_text("was due at 2030-05-01 09:00")


def test_the_repeated_hour_a_clock_put_back_and_a_new_zone(device, jobs):
    jobs.in_zone("America/New_York")
    jump_to(device, "2030-11-03T01:20-04:00")
    job = jobs.add(cron_expr="30 1 * * *", **TALLY)
    jump_to(device, "2030-11-03T01:30-04:00")
    tomorrow = jobs.settled(job)["next_run"]
    assert tomorrow == "2030-11-04T01:30:00-05:00"
    jump_to(device, "2030-11-03T01:25-04:00")
    assert jobs.do("get", job)["next_run"] == tomorrow
    wake_at(device, "2030-11-03T01:31-05:00")
    assert jobs.do("get", job)["runs"] == 1
    jump_to(device, "2029-01-01T12:00Z")
    assert jobs.do("get", job)["next_run"] == "2029-01-02T01:30:00-05:00"
    jobs.in_zone("Asia/Tokyo")
    assert jobs.do("get", job)["next_run"] == "2029-01-02T01:30:00+09:00"


def test_the_limit_and_the_pages_of_the_list(device, jobs):
    ids = [jobs.add(**YEARLY, prompt="长" * 1300)["id"] for _ in range(64)]
    assert jobs.refusal(**YEARLY, prompt="One more").startswith("full")
    page = device.tool("schedule", action="list", id=ids[15])
    assert [job["id"] for job in page["jobs"]] == ids[16:32] and page["more_after_id"] == ids[31]
    assert len(json.dumps(page, ensure_ascii=False).encode()) < 10_000


def test_a_released_job_file_opens_and_a_damaged_one_is_kept_aside(micropython):
    def load(sample):
        from firmware.features.schedule import store
        from firmware.features.schedule.declared import JOBS
        from system import files

        files.make_folders(JOBS.path)
        for name, data in (("7", sample), ("8", sample[:40]), ("9", '{"version":1}')):
            files.write_atomic(f"{JOBS.path}/{name}.json", data.encode())
        [job] = store.load().values()
        store.save(job)
        return files.load_record(JOBS.path + "/7.json", 1), files.names(JOBS.path)

    saved, names = micropython(load, SAMPLE.read_text())
    assert json.loads(SAMPLE.read_text()).items() <= (saved | {"version": 1}).items()
    assert names == ["7.json", "8.json.unreadable", "9.json.unreadable"]


def test_the_battery_starts_jobs(device, jobs):
    low, unplugged, plugged = (
        jobs.add(trigger_event=name, **TALLY)
        for name in ("battery_low", "charger_disconnected", "charger_connected")
    )
    device.hardware.battery.percent, device.hardware.battery.is_plugged_in = 5, False
    assert jobs.settled(low)["runs"] == jobs.settled(unplugged)["runs"] == 1
    assert "runs" not in jobs.do("get", plugged)
