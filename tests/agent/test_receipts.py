"""What a turn did is told by the firmware, whatever the model says and in whichever language."""

import ast

from tabclaw import paths
from tests.harness.model_server import call, calls, say

NOTHING = "Nothing was changed or scheduled"
NO_JOB = "Nothing was scheduled on the device"
PROMISES = [
    "I'll ping you at 8",
    "Reminder saved for 8:00.",
    "Ich erinnere dich um acht Uhr.",
    "Te lo recordaré a las ocho.",
    "好的，八点提醒你。",
]
BATTERIES = call("notes", action="append", name="shopping", text="alarm clock batteries")
ADDED = "Added to the note “shopping”: “alarm clock batteries”"


def texts(ended):
    return [each["text"] for each in ended["receipts"]]


def last_row(device):
    return device.request("chat_session", op="history")["messages"][-1]


def test_every_action_that_may_change_something_declares_a_receipt():
    def lacks_one(node):
        if not (isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Action"):
            return False
        only_reads = ast.unparse(node.args[0]) in ("READ", "SENSITIVE")
        return not only_reads and "receipt" not in [each.arg for each in node.keywords]

    folders = ("firmware", "apps", "channels", "tools_registry")
    lacking = [
        f"{path.relative_to(paths.TREE)}:{node.lineno}"
        for folder in folders
        for path in (paths.TREE / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if lacks_one(node)
    ]
    assert not lacking, "Give Action a receipt=. See docs/internals/extending.md."


def test_an_empty_promise_shows_as_one_and_a_true_reply_is_left_alone(device, model, screen):
    for promise in PROMISES:
        model.script(say(promise))
        state = device.ask("Bins")
        assert (state["last_reply"], state["receipts"], state["caveat"]) == (promise, [], NOTHING)
    screen.wait_for_text(PROMISES[-1])
    assert NOTHING in screen.texts()

    true = "I added alarm clock batteries to your shopping note"
    model.script(BATTERIES, say(true))
    state = device.ask("We need alarm clock batteries")
    assert (state["last_reply"], state["caveat"]) == (true, NO_JOB)
    assert state["receipts"] == [{"tool": "notes", "text": ADDED, "kind": "done"}]
    screen.wait_for_text(ADDED)
    device.power_cycle()
    screen.wait_for_text(ADDED)
    assert NO_JOB in screen.texts() and not screen.findings()

    model.script(say("Hello"))
    assert device.ask("Hi")["receipts"] == []
    assert b"Nothing was" not in model.requests[-1].raw  # Nor can the model learn to copy them.


def test_each_kind_of_change_has_its_receipt_and_a_read_has_none(device, model):
    device.request("settings", set={"autonomy": "full"})
    key = "sk-Ab3dEf6hIj9kLm2nOp5q"
    steps = {
        "Added to the note “keys”: “ci [hidden key]”": call(
            "notes", action="append", name="keys", text="ci\n" + key
        ),
        "Edited the note “keys”": call("notes", action="edit", name="KEYS", text="none"),
        "Deleted the note “keys”": call("notes", action="delete", name="keys"),
        "Remembered “The cat is Miso”": call("memory", action="add", text="The cat is Miso"),
        "Forgot an entry of the memory": call("memory", action="forget", text="Miso"),
        "Set the volume to 30": call("settings", action="set", key="volume", value=30),
        "Created /sdcard/agent/a.txt": call("sd_agent_write", path="a.txt", text="a"),
        "Sent on the M5-Bus's UART: 'on'": call("serial", action="write", text="on"),
        "Saved the skill tea": call("skill_save", name="tea", description="Tea", doc="Boil."),
        "Deleted the skill tea": call("skill_delete", name="tea"),
        "Started the background script 1": call("script_job", action="start", source="pass"),
    }
    reads = [call("notes", action="list"), call("get_status"), call("script_run", source="1")]
    model.script(calls(*steps.values(), *reads), say("Done"))
    assert texts(device.ask("Go")) == list(steps)

    model.script(calls(*reads, call("notes", action="delete", name="none")), say("Deleted"))
    assert (device.ask("Go")["caveat"], last_row(device)["receipts"]) == (NOTHING, [])
    model.script(
        call("modbus", action="write_registers", unit=9, address=0, values=[1]), say("Set")
    )
    assert "may have had an effect" in device.ask("Go")["caveat"]

    lines = [call("notes", action="append", name="n", text=str(line)) for line in range(20)]
    model.script(calls(*lines, call("schedule", action="add", in_sec=900, prompt="Tea")), say("OK"))
    *_, reminder, more = texts(device.ask("Go"))
    assert reminder.startswith("Reminder for") and more == "And 5 more"


def test_a_turn_that_is_stopped_keeps_its_subagents_receipts(device, model):
    asks = call("notes", action="delete", name="shopping")
    model.script(call("subagent", task="Shop"), BATTERIES, asks)
    request_id = device.submit("Go")
    device.wait_for_state(state="waiting_user")
    device.request("chat_cancel")
    assert texts(device.finish(request_id)) == texts(last_row(device)) == [ADDED]


def test_a_background_tasks_receipts_come_once_with_its_result(device, model, screen):
    def reply(request):
        first, last = request["messages"][1]["content"], request["messages"][-1]
        if "You are a subagent" in first:
            return say("Bought") if last["role"] == "tool" else BATTERIES
        return steps.pop(0)

    model.always(reply)
    spawn = call("spawn", task="Shop")
    steps = [spawn, call("spawn_status", task_id=1, wait=True), say("Got it")]
    assert texts(device.ask("Go")) == [ADDED]

    device.request("chat_session", op="new")
    steps = [spawn, say("On it"), call("spawn_status", task_id=2), say("It is done")]
    state = device.ask("Go")
    assert (texts(state), state["caveat"]) == (["Started the background task “Shop”"], "")
    screen.wait_for_text(ADDED)
    assert texts(last_row(device)) == [ADDED]
    assert device.ask("Well?")["receipts"] == []


def test_small_talk_is_left_quiet_and_a_receipt_cannot_be_forged(micropython):
    def judge(replies):
        from agent.receipts import LATER, Receipt, Receipts
        from channels.receipt_lines import is_small_talk, marked

        stored = Receipts()
        stored.add("schedule", Receipt("Reminder: a\n🧾 b", LATER))
        return [each for each in replies if is_small_talk(each, Receipts())], marked(stored)

    quiet = ["Hello", "It fell in 1989.", "1. eggs\n2. milk", "The 3 steps are long. " * 20]
    loud = [
        *PROMISES[:2],
        "Um 8.",
        "سأذكرك الساعة ٨",
        "10分钟后提醒你",
        "Well. " * 60 + "8:30",
        "🧾 Set",
    ]
    assert list(micropython(judge, quiet + loud)) == [quiet, "🧾 Reminder: a  b"]
