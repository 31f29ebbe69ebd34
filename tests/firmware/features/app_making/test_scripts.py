"""Scripts that are waited for, and jobs that are not."""

from tests.harness.app_making import app, push, results, start
from tests.harness.model_server import call, say

LIVE = ("queued", "running")
FOREVER = "import time\nprint('started')\nwhile True: time.sleep_ms(20)"


def job(device, action, **options):
    return device.tool("script_job", action=action, **options)


def ended(device, job_id):
    return device.wait_for(
        lambda: (report := job(device, "get", job_id=job_id))["status"] not in LIVE and report
    )


def failure(device, tool="script_run", **arguments):
    return device.call_tool(tool, **arguments)["err"]


def test_a_script_gives_its_output_and_its_result(device):
    assert device.tool("script_run", source="print(2 ** 70, 'é')")["output"] == f"{2**70} é\n"
    source = "def run(args):\n    return {'sum': sum(args['terms'])}"
    assert device.tool("script_run", source=source, args={"terms": [1, 2]})["result"] == {"sum": 3}
    flood = device.tool("script_run", source="for n in range(3000): print(n, '界')")
    assert flood["stdout_truncated"] and flood["output"].startswith("0 界\n1 界\n")
    assert len(flood["output"].encode()) <= 4096
    large = device.tool("script_run", source="def run(args): return 'x' * 9000")
    assert large["result_truncated"]
    for signature, printed in [
        ("run(): print('own')\nrun()", "own\n"),
        ("run(a, b): print(a + b)\nrun(1, 2)", "3\n"),
        ("run(args=None, more=2): print(args, more)", "{} 2\n"),
        ("run(*all): print(all)", "({},)\n"),
    ]:
        assert device.tool("script_run", source="def " + signature)["output"] == printed


def test_a_failed_script_gives_its_error_and_the_next_starts_clean(device):
    error = failure(device, source="leftover = 1\nprint('so far')\n1 // 0")
    assert "ZeroDivisionError" in error and "line 3" in error and "so far" in error
    assert "NameError" in failure(device, source="leftover")
    assert "SyntaxError" in failure(device, source="def")
    assert failure(device, source="while True: pass", timeout_ms=50).startswith("timeout")
    assert failure(device).startswith("bad_arguments")
    assert "SystemExit: 3 (line 2)" in failure(device, source="import sys\nsys.exit(3)")
    assert "no data" in failure(device, source="raise SystemExit('no data')")
    for status in ("", "0", "None"):
        assert device.call_tool("script_run", source=f"import sys\nsys.exit({status})")["ok"]
    assert device.tool("script_run", source="\ufeffprint(1)\r\nprint(2)\r\n")["output"] == "1\n2\n"


def test_scripts_come_from_their_folders_and_the_temporary_one_is_emptied_at_boot(device):
    kept, temporary = "/flash/scripts/a.py", "/flash/tmp/deep/b.py"
    for path in (kept, temporary):
        device.tool("script_run", source="print('saved')", save_as=path)
        assert device.tool("script_run", path=path)["output"] == "saved\n"
    for path in ("/flash/notes/a.py", "/flash/tmp/../notes/a.py", "/flash/tmp/a.txt", "a.py"):
        assert failure(device, path=path).startswith("bad_path")
    for path in ("/flash/apps/unplanned.py", "/flash/tmp/" + "a/" * 90 + "a.py"):
        assert failure(device, source="1", save_as=path).startswith("bad_path")
    device.power_cycle()
    assert failure(device, path=temporary).startswith("not_found")
    assert device.request("fs_list", path="/flash/tmp")["entries"] == []
    assert device.call_tool("script_run", path=kept)["ok"]


def test_a_script_has_only_the_permissions_that_a_person_allowed(device, model):
    source = "import claw\nprint(claw.tools.call('get_status')['board'])"
    asking = call("script_run", source=source, permissions=["tool:get_status"])
    model.script(call("script_run", source=source), asking, say("Done"))
    request_id = device.submit("Which board?")
    approval = device.wait_for_state(state="waiting_user")["approval"]
    assert approval["summary"] == "Run a script that may use: tool:get_status"
    device.request("approval", id=approval["id"], allow=True)
    device.finish(request_id)
    refused, allowed = results(model.requests[-1], "script_run")
    assert "PermissionError" in refused and allowed["output"] == "sim\n"


def test_cancelling_a_turn_stops_its_script(device, model):
    for _ in range(3):  # More than there are VMs.
        model.script(call("script_run", source=FOREVER))
        request_id = device.submit("Run it")
        device.wait_for_state(phase="Running script_run")
        device.request("chat_cancel")
        assert device.finish(request_id)["done_kind"] == "cancelled"


def test_a_job_logs_to_a_ring_that_is_read_from_where_the_reader_stopped(device):
    source = "for n in range(1000): print(f'{n:04}')\ndef run(args): return 7"
    report = ended(device, job(device, "start", source=source)["job_id"])
    assert (report["status"], report["result"], report["log_seq"]) == ("finished", 7, 5000)
    assert len(report["output"]) == 2048 and report["stdout_truncated"]
    tail = job(device, "get", job_id=report["job_id"], since_seq=4990)
    assert (tail["output"], tail["stdout_truncated"]) == ("0998\n0999\n", False)
    assert "line 1" in ended(device, job(device, "start", source="[][0]")["job_id"])["error"]
    slow = job(device, "start", source=FOREVER, timeout_ms=50)
    assert ended(device, slow["job_id"])["status"] == "timeout"


def test_jobs_share_four_slots_and_a_name_or_group_has_one_holder(device):
    first = job(device, "start", source=FOREVER, name="poll", exclusive="bus")["job_id"]
    for clash in ({"name": "poll"}, {"exclusive": "bus"}):
        error = failure(device, "script_job", action="start", source="1", **clash)
        assert error.startswith("job_clash")
    second = job(device, "start", source=FOREVER, name="poll", replace=True)["job_id"]
    assert job(device, "get", job_id=first)["status"] == "stopped"

    third = job(device, "start", source=FOREVER)["job_id"]
    assert job(device, "stop", job_id=third)["status"] == "stopped"
    later = [ended(device, job(device, "start", source="1")["job_id"])["job_id"] for _ in range(3)]
    assert [each["job_id"] for each in job(device, "list")["jobs"]] == [second, *later]
    assert failure(device, "script_job", action="get", job_id=first).startswith("no_such_job")


def statuses(device):
    return [each["status"] for each in job(device, "list")["jobs"]]


def test_four_jobs_are_taken_and_those_without_a_vm_wait_their_turn(device):
    for source in (FOREVER, FOREVER, FOREVER, "print('last')"):
        job(device, "start", source=source)
    assert statuses(device) == ["running", "running", "queued", "queued"]
    assert failure(device, "script_job", action="start", source="1").startswith("busy")
    assert job(device, "stop", job_id=3)["status"] == "stopped"
    job(device, "stop", job_id=1)
    assert ended(device, 4)["output"] == "last\n"
    assert statuses(device) == ["stopped", "running", "stopped", "finished"]


def test_a_job_that_can_only_print_gives_way_and_starts_over(device):
    job(device, "start", source=FOREVER)
    job(device, "start", source=FOREVER, permissions=["tool:get_status"])
    device.wait_for(lambda: job(device, "get", job_id=1)["output"])
    assert device.tool("script_run", source="print(1)")["output"] == "1\n"
    start(device, app("ui.label('A')"))
    assert statuses(device) == ["queued", "running"]
    device.tool("app_stop")
    device.wait_for(lambda: job(device, "get", job_id=1)["output"].count("started") > 1)
    first, second = job(device, "list")["jobs"]
    assert (first["status"], first["restarts"], "restarts" in second) == ("running", 3, False)


def test_only_a_person_stops_a_job_with_permissions_to_open_an_app(screen):
    device = screen.device
    push(device, "demo", app("ui.label('Opened')"))
    for name in ("weather", "meter"):
        job(device, "start", source=FOREVER, name=name, permissions=["tool:get_status"])
    assert device.request("app_run", name="demo")["err"] == "busy"
    screen.open("Demo")
    screen.wait_for_text("Stop meter")
    assert screen.findings() == []
    screen.tap("Stop meter")
    screen.wait_for_text("Opened")
    assert statuses(device) == ["running", "stopped"]


def test_a_skills_script_runs_by_its_path(device):
    path = "/flash/skills/double/scripts/main.py"
    device.request("fs_write", path=path, text="def run(args):\r\n    return 2 * args['n']\r\n")
    assert device.tool("script_run", path=path, args={"n": 21})["result"] == 42


def test_a_hidden_app_gives_way_to_the_syntax_check_and_a_job_does_not(device):
    job_id = job(device, "start", source=FOREVER)["job_id"]
    start(device, app("ui.label('one')"))
    push(device, "trial", app("ui.label('two')"))
    assert job(device, "get", job_id=job_id)["status"] == "running"
