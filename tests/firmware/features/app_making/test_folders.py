"""Several changes in one reply, and apps of several files."""

from tests.harness.app_making import app, approve, checks, plan, push, results
from tests.harness.folders import put
from tests.harness.model_server import call, calls, say

SOURCE = app('ui.label("One")\nui.label("Two")\nui.label("Three")')


def text_of(device, **options):
    return device.tool("app_read", name="demo", action="full", **options)["text"]


def change(device, tool="app_edit", **arguments):
    revision = device.tool("app_read", name="demo")["revision"]
    return device.call_tool(tool, name="demo", expected_revision=revision, **arguments)


def test_the_edits_of_one_reply_all_apply_and_are_undone_together(device, model):
    device.configure_model(model.url)
    revision = push(device, "demo", SOURCE)

    def edit(old, new):
        return call("app_edit", name="demo", expected_revision=revision, old=old, new=new)

    model.script(
        calls(edit("One", "1"), edit("Four", "4"), edit("Two", "2"), edit('"2"', '"II"')),
        edit("Three", "3"),
        say("Done."),
    )
    device.ask("Use numbers")
    codes = [str(each).partition(":")[0] for each in results(model.requests[-1], "app_edit")]
    assert [code for code in codes if "{" not in code] == ["no_match", "stale_revision"]
    assert text_of(device) == SOURCE.replace("One", "1").replace("Two", "II")
    assert change(device, restore=True)["ok"] and text_of(device) == SOURCE


def test_the_agent_makes_a_folder_in_one_reply_and_proves_it(device, model):
    device.configure_model(model.url)
    main = app("import words\nui.label(words.FIRST)")
    model.script(
        call("app_plan_request", **plan("demo")),
        calls(
            call("app_write", name="demo", source=main),
            call(
                "app_write", name="demo", file="words.py", source="FIRST = open('a/w.txt').read()"
            ),
            call("app_write", name="demo", file="a/w.txt", source="Hello ("),
        ),
        *checks("demo"),
        say("It works."),
    )
    device.ask("Make it")
    state = device.finish(approve(device)["request_id"])
    assert [receipt["text"] for receipt in state["receipts"]] == ["Made the app “Demo”: checked"]
    files = device.tool("app_read", name="demo")["files"]
    assert files == {"main.py": len(main), "words.py": 30, "a/w.txt": 7}


def test_each_file_is_edited_removed_and_restored_by_itself(device):
    contents = {"main.py": SOURCE, "lib/rules.py": "SIZE = 4\r\n", "beep.wav": b"RIFF\0\xff"}
    put(device, "/flash/apps/demo", contents)
    first = device.tool("app_read", name="demo")["revision"]
    assert change(device, file="lib/rules.py", old="4", new="5")["ok"]
    assert change(device, old="One", new="1")["ok"]
    assert change(device, file="lib/rules.py", remove=True)["ok"]
    assert change(device, file="lib/rules.py", restore=True)["ok"]
    assert text_of(device, file="lib/rules.py") == "SIZE = 5\n"
    stale = {"name": "demo", "file": "new.py", "source": "", "expected_revision": first}
    refusals = {
        "stale_revision": device.call_tool("app_write", **stale),
        "syntax_error": change(device, file="lib/rules.py", old="5", new="("),
        "not_found": change(device, file="rules.py", old="5", new="6"),
        "no_main": change(device, remove=True),
        "bad_path": change(device, "app_write", file="../other.py", source="x = 1"),
        "not_text": device.call_tool("app_read", name="demo", file="beep.wav"),
        "not_utf8": change(device, file="beep.wav", old="RIFF", new=""),
    }
    assert [reply["err"].partition(":")[0] for reply in refusals.values()] == list(refusals)
    assert "One" not in text_of(device) and len(device.tool("app_read", name="demo")["files"]) == 3
