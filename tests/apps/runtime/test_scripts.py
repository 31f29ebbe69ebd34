"""Runs without a screen, and the two slots that all runs share."""

import ast
import re

from tabclaw.paths import TREE
from tests.harness.time_travel import jump_to

FORMATS = TREE / "tests/formats"


def test_two_app_vms_run_at_once_and_share_nothing(inside):
    async def both(parts):
        from system.errors import Failure

        apps, printed = parts.apps, []
        spinner = apps.launch_script(b"import sys; sys.modules['mark'] = 1\nwhile True: pass")
        source = (
            b"import sys\ndef run(args):\n print(args['n'], 'mark' in sys.modules)\n return [1]"
        )
        script = apps.launch_script(source, args={"n": 7}, on_output=printed.append)
        try:
            apps.launch_script(b"")
        except Failure as error:
            printed.append(error.code)
        await script.wait()
        slow = await apps.launch_script(b"while True: pass", timeout_ms=20).wait()
        return printed, script.result, script.state, slow.state, spinner.state, spinner.stop()

    assert inside(both) == [["busy", "7 False\n"], [1], "finished", "timeout", "starting", True]


def test_a_script_has_no_screen_and_only_the_permissions_that_it_is_given(inside):
    async def attempts(parts):
        async def outcome(source, permissions=()):
            source = b"import claw, random\n" + source
            run = await parts.apps.launch_script(source, permissions=permissions).wait()
            return run.crash["error"] if run.crash else run.log.text

        status = b"print(claw.tools.call('get_status')['board'])"
        return [
            await outcome(b"claw.ui.label('x')"),
            await outcome(b"claw.run()"),
            await outcome(status),
            await outcome(status, ["tool:get_status"]),
            await outcome(b"print('x' * 5000 + chr(233) * 1100 + '!')"),
            await outcome(b"print(random.getrandbits(30)); random.seed(1)"),
            await outcome(b"print(random.getrandbits(30)); random.seed(1)"),
            await outcome(b"print(random.getrandbits(30))"),
            await parts.apps.check_syntax(b"while True: pass"),
            await parts.apps.check_syntax(b"\nreturn 1"),
        ]

    ui, run, refused, allowed, tail, *randoms, valid, invalid = inside(attempts)
    assert "no screen" in ui and "needs the screen" in run
    assert refused.startswith("PermissionError") and allowed == "sim\n"
    assert tail == "é" * 1023 + "!\n"
    assert len(set(randoms)) == 3
    assert (valid, invalid[1]) == (None, 2)


def test_input_for_a_hidden_app_reaches_what_a_finger_would(inside):
    async def play(parts):
        source = b"""if True:
            from claw import ui
            ui.button("Under", lambda: print("under"), x=0, y=0, w=200)
            ui.button("Over", lambda: print("over"), x=100, y=0, w=200)
            ui.set_enabled(ui.button("Off", lambda: print("off"), x=0, y=100), False)
            ui.list(["a", "b"], print, x=0, y=200)
            ui.textarea(on_submit=print, name="field", x=0, y=700)
            ui.on_swipe(print)
        """
        parts.apps.library.write("demo", source)
        run = await parts.apps.start("demo", timeout_ms=60_000)
        for point in ((50, 40), (150, 40), (20, 140), (20, 330), (600, 1000)):
            if hit := run.surface.under(*point):
                hit.tap(*point)
        run.surface.enter(run.surface.find("field"), "typed")
        run.surface.swipe("up")
        await run.settle(60_000)
        return run.log.text.split()

    assert inside(play) == ["under", "over", "1", "typed", "up"]


def test_the_stubs_and_the_reference_name_every_call(inside):
    async def served(parts):
        parts.apps.library.write("demo", b"import claw; claw.run()")
        run = await parts.apps.start("demo", timeout_ms=60_000)
        names = ("ui", "state", "http", "tools", "agent")
        calls = {name: parts.apps.services[name].make(run).CALLS for name in names}
        from apps.runtime.reference import topics

        reference = "\n".join(topics(parts.apps.services).values())
        example = reference[reference.index("# title") : reference.index("Modules:")]
        parts.apps.library.write("demo", example.encode())
        return calls, reference, (await parts.apps.start("demo", timeout_ms=60_000)).state

    calls, reference, example_state = inside(served)
    assert example_state == "ready"
    for service, names in calls.items():
        stub = ast.parse((TREE / f"typings/claw/{service}.pyi").read_text()).body
        declared = {node.name for node in stub if isinstance(node, ast.FunctionDef)}
        declared |= {node.target.id for node in stub if isinstance(node, ast.AnnAssign)}
        assert declared == set(names)
        assert not [name for name in names if not re.search(rf"\b{name}\b", reference)]


def test_files_of_format_1_still_open(boot, micropython):
    def store(samples):
        from system import files

        for path, text in samples.items():
            files.make_folders(path.rpartition("/")[0])
            files.write_atomic(path, text.encode())

    samples = {
        "/flash/apps/sample.py": "app-1/sample.py.txt",
        "/flash/system/apps/sample.json": "app-1/sample.json",
        "/flash/system/apps/sample.state.json": "app-1/sample.state.json",
    }
    micropython(store, {path: (FORMATS / name).read_text() for path, name in samples.items()})
    device = boot(on=False)
    device.simulator.state.flash.write_bytes(micropython.flash.read_bytes())
    device.power_on()
    assert device.tool("app_last_crash", name="sample")["crash"]["line"] == 4
    assert device.tool("app_start", name="sample")["output"] == "[2048, 512] sim\n"


def test_a_script_has_the_devices_time_and_zone(device):
    device.request("settings", set={"timezone": "Asia/Tokyo"})
    jump_to(device, "2027-01-15T08:01Z")
    source = "import time\nprint(time.time() // 1000, time.localtime(1800000000))"
    output = device.tool("script_run", source=source)["output"]
    assert output == "1800000 (2027, 1, 15, 17, 0, 0, 4, 15)\n"
