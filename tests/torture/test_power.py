"""A power cut at any write leaves the old state or the new, and loses nothing acknowledged."""

from tests.harness.app_making import app, push
from tests.harness.model_server import call, say
from tests.harness.packages import granted, install, package, stored

LONG = "A line that takes the note past what fits beside its name. " * 40


def read_file(device, path):
    return device.request("fs_read", path=path).get("text")


def test_a_chat_turn(device, model, cutter):
    device.configure_model(model.url)
    model.script(call("notes", action="append", name="list", text="milk"), say(LONG))
    model.always(say("Carrying on."))

    def observe():
        rows = device.request("chat_session", op="history")["messages"]
        state = [row["content"] for row in rows if "content" in row]
        state[1:1] = filter(None, [read_file(device, "/flash/notes/list.md")])
        return state

    def is_between(old, found, new):
        # The strict server refuses a call that has lost its result.
        assert device.ask("continue")["done_kind"] == "done"
        return found == new[: len(found)] and len(found) >= len(old)

    cutter.check([lambda: device.ask("Add milk")], observe, is_between)


def test_a_note_edit(device, cutter):
    steps = [
        lambda: device.tool("notes", action="append", name="plan", text="Start"),
        lambda: device.tool("notes", action="edit", name="plan", old="Start", text=LONG),
        lambda: device.tool("notes", action="delete", name="plan"),
    ]
    cutter.check(steps, lambda: read_file(device, "/flash/notes/plan.md"))


def test_a_settings_change(device, cutter):
    def observe():
        return device.request("settings")["values"], device.request("llm_config_get")["has_key"]

    steps = [
        lambda: device.request("settings", set={"timezone": "Asia/Shanghai", "brightness": 20}),
        lambda: device.configure_model("http://127.0.0.1:9/v1", api_key="k" * 2000),
    ]
    cutter.check(steps, observe)


def test_making_and_deleting_a_conversation(device, cutter):
    def observe():
        return sorted(each["id"] for each in device.request("chat_session", op="list")["sessions"])

    steps = [
        lambda: device.request("chat_session", op="new"),
        lambda: device.request("chat_session", op="delete", id=1),
    ]
    cutter.check(steps, observe)


def test_an_install_and_its_update(device, cutter):
    def observe():
        files = stored(device)
        is_first = b"version: 1.0" in files.get("tides/main.py", b"")
        assert not files or granted(device) in ([], ["microphone" if is_first else "agent"])
        return files

    steps = [
        lambda: install(device, package(permissions="microphone")),
        lambda: install(device, package(version="2.0", permissions="agent", words=LONG)),
    ]
    cutter.check(steps, observe)


def test_an_app_edit(device, cutter):
    push(device, "tally", app('ui.label("one")'))

    def observe():
        read = device.call_tool("app_read", name="tally", action="full")
        return read.get("result") or read["err"]

    def edit(**change):
        device.tool("app_edit", name="tally", expected_revision=observe()["revision"], **change)

    steps = [
        lambda: edit(old="one", new="two"),
        lambda: edit(old="two", new=LONG),
        lambda: edit(restore=True),
        lambda: device.tool("app_delete", name="tally"),
    ]
    cutter.check(steps, observe)


def test_a_schedule_change(device, cutter):
    def change(action, **arguments):
        return lambda: device.tool("schedule", action=action, **arguments)

    steps = [
        change("add", kind="once", at="2090-01-01 09:00", do="remind", prompt="Stand up"),
        change("add", kind="on_event", trigger_event="shake", prompt=LONG),
        change("pause", id=1),
        change("remove", id=2),
    ]
    cutter.check(steps, lambda: device.tool("schedule", action="list")["jobs"])
