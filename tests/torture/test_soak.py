"""Days of use in one boot: the heap, the widgets and the sockets must not creep."""

import itertools
from pathlib import Path
from statistics import median

from tests.harness.app_making import app, push
from tests.harness.model_server import call, drop, fail, say
from tests.harness.screen import Screen
from tests.torture.conftest import IS_FULL

KEPT_CONVERSATIONS = 3
MAX_GROWTH = {"bytes of heap": 16 * 1024, "widgets": 0, "sockets and files": 0}
REPLY = "## Round {}\n\nSome **bold** words, `code` and 你好.\n\n- One\n- Two\n"
TICKER = app("""
    count = ui.label("0")
    ui.draw(ui.canvas(100, 100), [("circle", 50, 50, 40, 0xFF0000)])
    ui.button("Add", on_tap=lambda: claw.state.set("n", claw.state.get("n", 0) + 1))
    ui.every(50, lambda: ui.set_text(count, claw.state.get("n", 0)))
""")


def turns_of(number):
    """What the model does in each turn of a round, before it replies."""
    return [
        [],
        [call("notes", action="edit", name="log", text=f"Round {number}")],
        [call("get_status"), call("notes", action="read", name="log")],
        [call("memory", action="add", text=f"Parcel p{number} is in locker {number % 7}")],
        [call("memory", action="search", query=f"parcel p{number}")],
        [call("script_run", source=f"print({number} * 2)")],
        [call("app_start", name="ticker"), call("ui_inspect", action="check"), call("app_stop")],
        [
            call("schedule", action="add", kind="once", in_sec=9999, do="remind", prompt="Tea"),
            call("schedule", action="remove", id=number + 1),
        ],
        [fail("rate", retry_after=0)],
        [drop()] if number % 10 == 0 else [],
    ]


def use_for_a_round(device, screen, model, number):
    """Returns how many turns that took."""
    older = device.request("chat_session", op="list")["sessions"]
    newest = device.request("chat_session", op="new")["id"]
    for index, steps in enumerate(turns := turns_of(number)):
        device.link.request("chat_session", op="open", id=newest if index % 3 else older[0]["id"])
        model.script(*steps, say(REPLY.format(number)))
        assert device.ask(f"Step {index} of round {number}")["done_kind"] == "done"
        results = itertools.takewhile(
            lambda message: message["role"] != "user", model.requests[-1]["messages"][::-1]
        )
        assert all(each["content"][0] == "{" for each in results if each["role"] == "tool"), steps
        model.requests.clear()
    for id in sorted(each["id"] for each in older)[:-KEPT_CONVERSATIONS]:
        device.link.request("chat_session", op="delete", id=id)
    assert device.request("app_run", name="ticker")["ok"]
    screen.tap("Add")
    screen.open("Settings")
    screen.open("Chat")
    return len(turns)


def measure(device, screen):
    """With an empty conversation open, so that each round ends on the same screen."""
    empty = device.request("chat_session", op="new")["id"]
    screen.open("Settings")
    screen.open("Chat")  # Anew: the old page holds the last conversation if it had drawn all of it.
    screen.wait_until_gone("Round")
    files = Path(f"/proc/{device.simulator.interpreter_pid}/fd").iterdir()
    taken = {
        "bytes of heap": device.tool("get_status")["heap_used"],
        "widgets": screen.tree(all=True)["widget_count"],
        "sockets and files": len(list(files)),
    }
    device.link.request("chat_session", op="delete", id=empty)
    return taken


def has_wrapped(device):
    ticks = device.tool("script_run", source="import time; print(time.ticks_ms())")["output"]
    return int(ticks) < 2**29


def test_a_soak_across_a_tick_wrap(boot, model, amount, record_property):
    device = boot(wrap_after_ms=amount(2000, 40_000))
    screen = Screen(device)
    device.configure_model(model.url)
    device.tool("notes", action="append", name="log", text="Start")
    push(device, "ticker", TICKER)
    assert not (IS_FULL and has_wrapped(device))  # A busy machine can miss the slice's wrap.
    turns, samples = 0, []
    # Even the slice needs several samples a quarter, as one in twelve meets a passing 50 KB.
    while turns < amount(280, 2000) or not has_wrapped(device):
        turns += use_for_a_round(device, screen, model, len(samples))
        samples.append(measure(device, screen))
    assert device.simulator.boots == 1

    quarter = len(samples) // 4  # The first warms up: late imports, caches, the list of chats.
    for name, slack in MAX_GROWTH.items():
        values = [sample[name] for sample in samples]
        early, late = median(values[quarter : 2 * quarter]), median(values[-quarter:])
        record_property(f"{name} early in the soak", round(early))
        record_property(f"{name} late in the soak", round(late))
        assert late - early <= slack, (name, values)
    record_property("soak turns", turns)
