"""Apps and scripts as jobs: their state, their permissions, and their share of the VMs."""

from tests.firmware.features.schedule.test_apps import COUNTER, install
from tests.firmware.features.schedule.test_jobs import YEARLY, history, tally
from tests.harness.model_server import call, say

COUNTING = "import claw\n" + COUNTER
DELETING = "import claw\nclaw.tools.call('notes', action='delete', name='tally')"
APPEND = "claw.tools.call('notes', action='append', name='tally', text='x')"
BOTH = f"""
if claw.args:
    {COUNTER.replace(chr(10), "; ")}
else:
    shown = claw.ui.label("")
    claw.ui.every(20, lambda: claw.ui.set_text(shown, "Samples: %d" % claw.state.get("n", 0)))
    claw.ui.button("Mark", on_tap=lambda: claw.state.set("marked", True))
"""


def approve(device, request_id, allow=True):
    approval = device.wait_for_state(state="waiting_user")["approval"]
    device.request("approval", id=approval["id"], allow=allow)
    device.finish(request_id)
    return approval["summary"]


def test_a_script_keeps_its_own_state_until_its_job_goes(device, jobs):
    first, second = (jobs.add(**YEARLY, source=COUNTING, name=name) for name in "AB")
    assert jobs.run(first)["last_detail"] == "1"
    device.power_cycle()
    assert [jobs.run(first, 2)["last_detail"], jobs.run(second)["last_detail"]] == ["2", "1"]
    state = {"path": f"/flash/system/apps/job.{first['id']}.state.json"}
    assert device.request("fs_read", **state)["type"] != "error"
    jobs.do("remove", first)
    assert device.request("fs_read", **state)["type"] == "error"


def test_a_saved_script_keeps_its_state_and_an_unsaved_one_is_told(device):
    path = "/flash/scripts/count.py"
    assert "not kept" in device.tool("script_run", source=COUNTING)["warning"]
    assert "warning" not in device.tool("script_run", source=COUNTING, save_as=path)
    device.power_cycle()
    assert device.tool("script_run", path=path)["output"] == "2\n"
    assert device.request("fs_remove", path=path)["ok"]
    assert device.tool("script_run", source=COUNTING, save_as=path)["output"] == "1\n"


def test_a_script_gets_its_arguments_and_is_a_copy_of_its_file(device, jobs):
    path = "/flash/scripts/twice.py"
    device.tool("script_run", source="def run(args): return 2 * args.get('n', 0)", save_as=path)
    job = jobs.add(**YEARLY, path=path, args={"n": 21})
    device.tool("script_run", source="print('changed')", save_as=path)
    assert jobs.run(job)["last_detail"] == "42"


def test_an_open_app_and_its_scheduled_runs_share_their_state(device, jobs, screen):
    install(device, "both", BOTH)
    job = jobs.add(**YEARLY, app="both")
    assert device.request("app_run", name="both")["ok"]
    jobs.run(job)
    screen.wait_for_text("Samples: 1")
    screen.tap("Mark")
    jobs.run(job, 2)
    screen.wait_for_text("Samples: 2")
    device.request("app_stop")
    device.power_cycle()
    install(device, "both", "print(sorted(claw.state.keys()), claw.state.get('n'))")
    assert jobs.run(job, 3)["last_detail"] == "['marked', 'n'] 2"


def test_it_runs_beside_a_busy_agent_in_its_own_conversation(talker, model, jobs):
    job = jobs.add(**YEARLY, source=COUNTING, name="Counter")
    model.script(say("A long answer").held())
    request_id = talker.submit("Think hard")
    model.wait_until_held()
    assert [jobs.run(job, count)["last_detail"] for count in (1, 2, 3)] == ["1", "2", "3"]
    model.release()
    talker.finish(request_id)
    talker.wait_for(lambda: history(talker)[-1] == "Counter ran: 1")
    assert len(model.requests) == 1


async def contend(parts):
    import asyncio

    from agent.caller import ON_CABLE

    def call(tool, **arguments):
        return parts.registry.call(ON_CABLE, tool, arguments)

    apps, order = parts.apps, []
    apps.library.write("shown", b"import claw\nclaw.ui.label('Hi')")
    await apps.start("shown", foreground=True)
    holder = apps.launch_script(b"while True: pass")
    waiting = asyncio.create_task(apps.wait_for_room(60_000))
    order.append(await apps.wait_for_room(1))
    holder.stop()
    order.append(await waiting)
    scheduled = apps.launch_scheduled("script", [], b"while True: pass")
    script = asyncio.create_task(call("script_run", source="print(1)"))
    for _ in range(20):
        await asyncio.sleep_ms(0)
    order.append(script.done())
    scheduled.stop()
    return order + [(await script)["output"], apps.current.name]


def test_a_scheduled_run_and_a_script_wait_for_each_others_vm(inside):
    assert inside(contend) == [False, True, False, "1\n", "shown"]


def test_setting_a_script_asks_once_for_what_it_may_do(talker, model, jobs):
    allow = [{"tool": "notes", "args": {"action": "delete", "name": "tally"}}]
    for allowed in (False, True):
        model.script(
            call("schedule", action="add", **YEARLY, source=DELETING, allow=allow), say(".")
        )
        assert "Use the tool notes (delete)" in approve(talker, talker.submit("Tidy"), allowed)
    [exact] = jobs.all()
    whole = jobs.add(**YEARLY, source=DELETING, permissions=["tool:notes"])
    talker.tool("notes", action="append", name="tally", text="x")
    assert "does not have the permission tool:notes delete" in jobs.run(whole)["last_detail"]
    talker.power_cycle()
    assert jobs.run(exact)["last_result"] == "ok" and not tally(talker)


def test_an_apps_permissions_are_for_its_job_and_lapse_with_its_source(talker, model, jobs):
    header = "# permissions: tool:notes\nimport claw\n"
    talker.request("fs_write", path="/flash/apps/tally.py", text=header + APPEND)
    model.script(call("app_schedule", action="set", app="tally", interval_sec=9000), say("Set"))
    assert "Use the tool notes" in approve(talker, talker.submit("Keep a tally"))
    [job] = jobs.all()
    assert jobs.run(job)["last_result"] == "ok" and "x" in tally(talker)
    assert talker.request("app_run", name="tally")["asking"] == ["tool:notes"]
    talker.request("app_stop")

    talker.request("fs_write", path="/flash/apps/tally.py", text=f"{header}{APPEND}  # Edited")
    assert "resume the job" in jobs.run(job, 2)["last_detail"]
    model.script(call("schedule", action="resume", id=job["id"]), say("Resumed"))
    assert "Use the tool notes" in approve(talker, talker.submit("Put it right"))
    assert jobs.run(job, 3)["last_result"] == "ok"


REFUSED = [
    ({"source": "pass", "permissions": ["tool:schedule"]}, "barred"),
    ({"source": "pass", "allow": [{"tool": "script_run", "args": {"source": "1"}}]}, "barred"),
    ({"source": "pass", "permissions": ["agent"]}, "needs the screen"),
    ({"source": "pass", "permissions": ["tool:teleport"]}, "unknown_tool"),
    ({"source": "pass", "permissions": ["everything"]}, "no permission everything"),
    ({"source": "pass", "permissions": ["tool:modbus"]}, "switched_off"),
    ({"source": "import claw\n" + APPEND}, "also needs tool:notes"),
    ({"source": "import claw\nclaw.http.get(url)"}, "also needs http:HOST"),
    ({"source": "x = 1\nif x"}, "at line 2"),
    ({"source": "#" * 7000}, "too_large"),
    ({"do": "script"}, "either source or path"),
    ({"prompt": "Go", "permissions": ["tool:notes"]}, "for a script"),
    ({"app": "undeclared"}, "in the app's header"),
    ({"app": "asking"}, "needs the screen"),
]


def test_what_could_never_run_is_refused_when_it_is_set(device, jobs):
    device.request("settings", set={"tool_groups_off": "buses"})
    install(device, "undeclared", APPEND)
    device.request("fs_write", path="/flash/apps/asking.py", text="# permissions: agent\npass")
    assert [
        cause for fields, cause in REFUSED if cause not in jobs.refusal(**YEARLY, **fields)
    ] == []
    assert jobs.all() == []
