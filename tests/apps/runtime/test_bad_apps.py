"""After each bad app the shell answers, the agent's turn goes on, and the next app starts clean."""

import math
import subprocess
import textwrap
from contextlib import contextmanager

import pytest

from tabclaw.sim.build import build
from tests.harness.model_server import say
from tests.harness.screen import HOME_BAR

ENDLESS = {
    "swallows exceptions": """
        while True:
            try:
                while True: pass
            except BaseException: pass
    """,
    "loops inside C": "sum(range(10**9)); sum(range(10**9))",
    "backtracks inside C": "import re; re.match('(a|a)*b', 'a' * 60)",
    "swallows MemoryError": """
        hoard = []
        while True:
            try: hoard.append(bytearray(1000))
            except MemoryError: pass
    """,
    "floods prints": "while True: print('spam ✓' * 500)",
    "floods messages": "label = ui.label('')\nwhile True: ui.set_text(label, time.ticks_ms())",
    "floods state": "while True: claw.state.set('n', time.ticks_ms())",
    "floods large state": "while True: claw.state.set('n', 'x' * 60_000 + str(time.ticks_ms()))",
    "floods files": "while True: claw.files.write('f', 'x' * 65_536)",
    "floods charts": "chart = ui.chart()\nwhile True: ui.plot(chart, [list(range(1500))] * 4)",
    "floods sounds": "while True: claw.audio.tone()",
    "floods widgets": """
        while True:
            try: ui.button("Spam")
            except ValueError: ui.clear()
    """,
    "sleeps": "time.sleep(3600)",
}
NESTED = "a = b = ()\nfor _ in range(12000): a, b = (a,), (b,)\n"
CRASHING = {
    "hoard = None\nwhile True: hoard = [hoard]": "MemoryError",
    "[0] * (2**30 + 1)": "MemoryError",  # Its size in bytes wraps around to 4.
    "def f(): f()\nf()": "RuntimeError: maximum recursion",
    NESTED + "a == b": "RuntimeError: maximum recursion",
    NESTED + "hash(a)": "RuntimeError: maximum recursion",
    "x = 1\nx = " + "-" * 15000 + "x": "RuntimeError: maximum recursion",
    "import re; re.compile('(' * 50000)": "RuntimeError: maximum recursion",
    "while True: ui.label('spam')": "at most 300 widgets",
    "while True: ui.label('spam' * 1000)": "bytes of text",
    "while True: ui.list(['spam'] * 100)": "list items and draw operations",
    "box = None\nwhile True: box = ui.column(parent=box)": "nest at most",
    "while True: ui.every(1000, print)": "at most 16 timers",
    "ui.image(['x' * 64] * 64, scale=32)": "bytes of images",
    "class E(Exception):\n def __str__(self): raise self\nraise E()": "E",
    "raise ValueError('é' * 100000)": "ValueError: ééé",
}
CLEAN = """
    assert not hasattr(time, "left_behind") and len(bytearray(600_000))
    time.left_behind = ui.button("Clean", on_tap=claw.exit)
    assert time.left_behind == 1
"""


@pytest.fixture
def survived(apps, screen, device, model):
    """Runs the block in the middle of a turn, and checks the device afterwards."""
    device.configure_model(model.url)
    apps.install(CLEAN, "clean")

    @contextmanager
    def check():
        reply = "Still here"
        model.script(say(reply).held())
        request_id = device.submit("Hello")
        model.wait_until_held()
        yield
        model.release()
        assert device.finish(request_id)["last_reply"] == reply
        assert device.request("app_run", name="clean")["ready"]
        assert screen.shows("Clean")

    return check


def hold_home_bar(screen):
    screen.touch("down", *HOME_BAR)
    screen.wait_for_text("was stopped")
    screen.touch("up")


def test_an_endless_app_starves_nothing_and_is_stopped(apps, screen, device, model):
    device.configure_model(model.url)
    apps.install(CLEAN, "clean")
    for name, source in ENDLESS.items():
        misbehave = f"lambda: (ui.label('Begun'), exec({textwrap.dedent(source)!r}))"
        apps.show(f"ui.button('Begin', on_tap={misbehave})")
        screen.tap("Begin")
        device.wait_for(lambda: screen.shows("Begun") or screen.shows("Spam"))
        model.script(say(name))
        assert device.ask("Are you there?")["last_reply"] == name
        assert device.request("app_stop")["ok"], name
        assert device.request("app_run", name="clean")["ready"], name


def test_an_app_that_passes_a_limit_crashes_alone(apps, survived):
    with survived():
        for source, error in CRASHING.items():
            apps.install(source)
            apps.device.tool("app_start", name="demo")
            crash = apps.device.wait_for(lambda: apps.device.tool("app_last_crash")["crash"])
            assert error in crash["error"], (source[:60], crash)
            assert apps.device.tool("app_start", name="clean")["ready"]


def test_running_out_of_memory_still_names_the_line(apps):
    assert apps.run("hoard = None\nwhile True:\n    hoard = [hoard]")["crash"]["line"] == 4


def test_a_malformed_message_is_refused(apps, survived):
    messages = [
        b"",
        b"\xff\xfe",
        b'{"ui": 1}',
        b'["ui", "label", ["a"], {}]',
        b'["ui", "label", [], {}, [[7, 1]]]',
        b'["ui", "label", [], {}, [[null, 1], 3]]',
        b'["ui", "label", [], {"1": 2, 3: 4}, []]',
        b'["ui", "_create", ["label", [], {}], {}, []]',
        b'["ui", "__class__", [], {}, []]',
        b'["ui", "label", ["\xff"], {}, []]',
        b'["ui", "label", [], {"x": 1e99}, []]',
        b'["ui", "label", [], {"grow": 1e99}, []]',
        b'["settings", "get", ["api_key"], {}, []]',
    ]
    with survived():
        printed = apps.output(f"""
            import _host, json
            for message in {messages} + [b"[" * 5000, b"x" * 200_000]:
                print(json.loads(_host.call(message))[0])
        """)
    assert len(printed) == len(messages) + 2
    assert set(printed) <= {"ValueError", "TypeError", "AttributeError"}


def test_an_app_vm_has_nothing_that_reaches_outside(apps):
    outside = "machine uos vfs socket network ssl select _thread uctypes ffi umicropython "
    outside += "lvgl _appvm _sim firmware framebuf asyncio"
    assert apps.output(f"""
        import collections, json, math, random, re, struct
        attempts = ["import " + name for name in {outside.split()}] + [
            "open('/flash/system/settings.json')", "memoryview(b'')", "run.__code__",
            "struct.unpack('O', bytes(8))", "struct.unpack_from('<S', bytes(8))",
            "struct.pack('P', 0)", "@micropython.viper\\ndef peek(): pass", "list.append(1, 2)",
            "import os; os.remove", "import os; os.listdir('/flash')",
            "import __main__; __main__.x = 1", "from micropython import mem_info",
        ]
        from claw import run
        for attempt in attempts:
            try:
                exec(attempt)
                print("Reached:", attempt)
            except Exception:
                pass
        print(struct.unpack(">H", b"ab"), re.sub("a+", "b", "caat"), math.floor(math.pi))
        print(sorted(random.sample(range(3), 3)), random.shuffle([1, 2]))
    """) == ["(24930,) cbt 3", "[0, 1, 2] None"]


def test_an_array_stays_inside_its_memory(apps, survived):
    with survived():
        assert apps.output(
            """
            from array import array
            import heapq, struct

            class Liar(list):
                def __len__(self): return 1

            class Shrinker:
                def __init__(self, items): self.items = items
                def __int__(self):
                    self.items[:] = self.items[:0]
                    return 900
                def __lt__(self, other): return bool(self.items.clear())

            many = Liar([65] * 50_000)
            print(len(array("i", many)), len(bytearray(many)))
            for attempt in [
                "array('O', bytes(8))[0]", "array('P', [0])", "array('S', bytes(8))[0]",
                "array('d', range(2**29))", "array('i', range(2**31 - 3, 2**31 - 1, 2**30))",
                "array('i', [0]) * 2**30", "2**28 * array('d', [0, 0])", "bytearray(-1)",
                "a[0] = Shrinker(a)", "a[Shrinker(a)] = 1", "a[1000] = 1", "a.append(Shrinker(a))",
                "struct.pack_into('i', a, 4000, 1)", "array.append(7, 7)",
                "heapq.heappush(h, Shrinker(h))",
            ]:
                try:
                    names = {"a": array("i", range(1000)), "h": [Shrinker([])] * 99}
                    exec(attempt + "\\nh[50]", globals() | names)
                    print("Reached:", attempt)
                except Exception:
                    pass
            for items in (array("i", range(1000)), bytearray(1000), [0] * 1000):
                items[5 : Shrinker(items)] = items[:1]
                print(len(items))
        """,
            timeout_ms=60_000,
        ) == ["50000 50000", "1", "1", "1"]


def test_the_app_vms_share_their_code_and_no_variable():
    vms = build().interpreter.parent / "objects/vms/vms.o"
    sections = subprocess.check_output(["size", "-A", vms], text=True).splitlines()[2:]
    sizes = dict(line.split()[:2] for line in sections if line)
    writable = (".data", ".bss", ".tdata", ".tbss")
    found = [name for name in sizes if name.startswith(writable) and sizes[name] != "0"]
    assert [name for name in found if not name.startswith(".data.rel.ro")] == [".tbss.vm"]


def test_the_app_vm_links_to_nothing_that_could_hold_a_lock():
    """Or it could not be killed at any instruction."""
    vms = build().interpreter.parent / "objects/vms/vms.o"
    listing = subprocess.run(["nm", "--undefined-only", vms], capture_output=True, text=True)
    needed = {line.split()[-1].strip("_") for line in listing.stdout.splitlines()}
    arithmetic = {name + "f" for name in [*dir(math), "nearbyint", "tgamma"]}
    strings = {"memcmp", "memcpy", "memmove", "memset", "strchr", "strcmp", "strlen", "strncmp"}
    assert "memcpy" in needed
    assert needed - arithmetic - strings <= {"setjmp", "longjmp", "GLOBAL_OFFSET_TABLE"}


def test_a_kill_during_agent_ask_ends_that_turn_alone(apps, screen, device, model, survived):
    source = "ui.button('Ask', on_tap=lambda: ui.label(claw.agent.ask('Riddle me')))"
    with survived():
        model.script(say("Never finished").stalled())
        apps.show(source, header="# permissions: agent\n", allow=True)
        screen.tap("Ask")
        model.wait_for_requests(2)
        hold_home_bar(screen)
        device.wait_for(lambda: model.open_connections == 1)
    model.script(say("A candle"))
    device.request("app_run", name="demo")
    screen.tap("Ask")
    screen.wait_for_text("A candle")


def test_stop_racing_force_kill(inside):
    async def race(parts):
        import asyncio
        import random
        import sys

        apps, bar = parts.apps, parts.shell.home_bar
        busy = b"label = ui.label('')\nwhile True: ui.set_text(label, sum(range(3000)))"
        apps.library.write("busy", b"from claw import ui\n" + busy)
        apps.library.write("clean", b"from claw import ui\nassert ui.label('Clean') == 1")

        async def soon(kill):
            await asyncio.sleep_ms(random.randrange(4))
            return kill()

        def live_widgets():
            return len(sys.modules["boards.sim.lvgl_proxies"]._widgets)

        parts.shell.home()
        await parts.shell.filled()
        winners, widgets_before = [], live_widgets()
        for round in range(100):
            parts.shell.open("app", "busy") if round % 2 else apps.launch("busy")
            winners.append(await asyncio.gather(soon(apps.stop), soon(bar.on_hold)))
        state = (await apps.start("clean", foreground=True, timeout_ms=60_000)).state
        apps.stop()
        parts.shell.banners.clear("app")
        while live_widgets() > widgets_before:  # They are deleted after the kill.
            await asyncio.sleep_ms(10)
        return winners, state, apps.free_slots

    winners, state, free_slots = inside(race)
    assert {tuple(pair) for pair in winners} == {(True, False), (False, True)}
    assert (state, free_slots) == ("ready", 2)
