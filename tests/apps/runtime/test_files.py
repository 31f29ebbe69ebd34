"""claw.files: an app's own folder, and nothing beyond it."""

from tests.apps.runtime.test_media import ATTEMPTS
from tests.harness.app_making import app, edit, push
from tests.harness.model_server import call, say

FOLDER = "/flash/data/apps/demo"


def test_files_outlast_a_restart_and_an_edit_and_go_with_the_app(apps, device):
    apps.output("""
        from claw import files
        files.write("naïve.txt", "one\\n")
        files.append("naïve.txt", "twö\\n")
        files.append("long.txt", "a" * 30_000)
        files.append("long.txt", "b" * 30_000)
        files.write_bytes("all.bin", bytes(range(256)) * 256)
        files.write("gone", "")
        files.delete("gone")
        files.delete("gone")
    """)
    device.power_cycle()
    assert apps.output("""
        from claw import files
        print(*files.list() + [files.exists("gone")] + files.read("naïve.txt").split())
        print(files.read_bytes("all.bin") == bytes(range(256)) * 256, len(files.read("long.txt")))
    """) == ["all.bin long.txt naïve.txt False one twö", "True 60000"]
    assert apps.output("print(claw.files.list())", name="other") == ["[]"]
    device.tool("app_delete", name="demo")
    assert apps.output("print(claw.files.list())") == ["[]"]


def test_nothing_leads_out_of_the_folder_or_into_the_apps_code(apps, device):
    names = ["../other/x", "/flash/apps/demo.py", "a/b", "..", ".", "", "x.tmp~", "a\n", "x" * 65]
    uses = ["write({!r}, 'x')", "append({!r}, 'x')", "read({!r})", "delete({!r})"]
    attempts = ["claw.files." + use.format(name) for name in names for use in uses]
    source = f"""
        kinds = set()
        for source in {attempts}:
            try:
                kinds.add(eval(source))
            except Exception as error:
                kinds.add(type(error).__name__)
        print(kinds, claw.files.list())
        claw.files.write("main.py", "print('planted')")
        claw.files.write("helper.py", "print('planted')")
        import helper
    """
    for _ in range(2):
        result = apps.started(apps.run(source))
        assert "ImportError" in result["crash"]["error"] and "planted" not in result["output"]
        assert result["output"].startswith("{'ValueError'} ")
    script = device.call_tool("script_run", source="import claw\nclaw.files.write('a', 'b')")
    assert "only an app has files" in script["err"]
    assert not device.call_tool("script_run", path=FOLDER + "/main.py")["ok"]


def test_each_limit_refuses_and_loses_nothing(apps):
    attempts = [
        "[claw.files.write(str(n), 'x' * 65536) for n in range(5)]",
        "claw.files.append('0', 'x')",
        "claw.files.write('0', 'y' * 65537)",
        "claw.files.write('0', b'y'.split())",
        "claw.files.read('0').count('x')",
        "[claw.files.write(f'e{n}', '') for n in range(99)]",
        "len(claw.files.list())",
        "claw.files.read('missing')",
    ]
    assert apps.output(ATTEMPTS.format(attempts)) == [
        "ValueError an app has at most 32 files, of 262144 bytes",
        "ValueError a file holds at most 65536 bytes",
        "ValueError a file holds at most 65536 bytes",
        "TypeError the text must be a string. Use json.dumps, or write_bytes",
        "gave 65536",
        "ValueError an app has at most 32 files, of 262144 bytes",
        "gave 32",
        "OSError the app has not written missing",
    ]


def test_a_check_by_the_agent_changes_only_a_copy(device, model):
    device.configure_model(model.url)
    source = app("""
        if not claw.files.list():
            claw.files.write("diary.txt", "Dear diary")
            claw.files.write("more.txt", "")
        def clear():
            claw.files.delete("diary.txt")
            print(claw.files.list())
        ui.button("Clear", on_tap=clear, name="clear")
        print(claw.files.list())
    """)
    push(device, "demo", source)
    device.request("app_run", name="demo")
    model.script(
        call("app_read", name="demo"),
        edit("demo", '"Clear"', '"Erase"'),
        call("app_start", name="demo"),
        call("ui_inspect", action="tap", target="clear"),
        call("ui_inspect", action="check"),
        call("app_last_crash", name="demo"),
        say("Done."),
    )
    device.ask("Rename the button")
    assert device.request("app_logs")["output"].splitlines()[-1] == "['more.txt']"
    assert device.request("app_run", name="demo")["output"] == "['diary.txt', 'more.txt']\n"
