"""What an owner waits for, in a Tab5's time. Each figure leaves its profile in build/profiles."""

import itertools
import time

import pytest

from tabclaw.sim.trace import COLLECTION, FRAME
from tests.bench.bench_chat import MARKDOWN, store_conversation
from tests.bench.bench_memory import ENTRIES, sentences
from tests.bench.paced import Paced, busy_ms, elapsed_ms
from tests.harness import app_making, backups
from tests.harness.feed import NEW, Feed, confirm, open_updates
from tests.harness.model_server import call, say
from tests.harness.screen import HOME_BAR

STEPS = 10
ENTRIES_A_FILE = 200
SLOW_S = 600
TOKEN_MS = 10
REPLY = (MARKDOWN * 40)[:3000]
SCREENS = ("Settings", "Chat", "Files", "Clock", "Automations", "Recorder", "Level", "Camera")


@pytest.fixture
def model(model_server):
    return model_server(tls=True)


@pytest.fixture
def slow_down(device, model, boot, tmp_path, figure):
    """Arrange `device` at full speed. Calling this then boots its flash at a Tab5's."""
    device.request("fs_write", path="/flash/ca.pem", text=model.ca_pem)
    device.configure_model(model.url)

    def restart():
        device.link.close()
        device.simulator.close()
        path = tmp_path / "trace"
        slow = boot(device.simulator.state.folder, device_speed=True, trace=path)
        return Paced(slow, path, figure)

    return restart


def middle(samples, key):
    return sorted(samples, key=key)[len(samples) // 2]


def remember(device, count):
    """Writes today's notes whole, which is much quicker than the tool."""
    entries, today = sentences(16), device.tool("get_status")["time"][:10]
    for part in range(2, 2 + count // ENTRIES_A_FILE):
        text = "".join(f"- {entry}\n" for entry in itertools.islice(entries, ENTRIES_A_FILE))
        device.link.request("fs_write", path=f"/flash/memory/daily/{today}_{part:03}.md", text=text)
    assert device.link.request("mem_reindex", SLOW_S)["entries"] >= count


def centre_of(screen, target):
    found = screen.find(target)
    return found["x"] + found["w"] // 2, found["y"] + found["h"] // 2


def tap(paced, point):
    return paced.to_first_frame(":touch_inject", paced.screen.tap_at, *point)


def test_power_on(device, slow_down):
    store_conversation(device, 50)
    paced = slow_down()
    paced.settle()
    turns = paced.trace.turns()
    drawn = 1 + next(n for n, turn in enumerate(turns) if turn.calls_of(FRAME))
    name = "Power on to a screen that takes a touch"
    paced.report(name, turns[drawn - 1].end_ms, "ms", turns[:drawn], at_most=2500)
    paced.report_stall("after the first screen", turns[drawn:])


def test_typing(device, slow_down):
    store_conversation(device, 50)
    paced = slow_down()
    raised, _ = tap(paced, centre_of(paced.screen, "Message"))
    paced.report("A tap to the keyboard", elapsed_ms(raised), "ms", raised, at_most=100)
    key = centre_of(paced.screen, "g")
    typed = middle([tap(paced, key)[0] for _ in range(7)], elapsed_ms)
    paced.report("A key to its letter", elapsed_ms(typed), "ms", typed, at_most=30)


def test_pinyin(device, slow_down):
    store_conversation(device, 50)
    paced = slow_down()
    tap(paced, centre_of(paced.screen, "Message"))
    tap(paced, centre_of(paced.screen, "中"))
    for name, letters in (("a sentence", "jintiantianqizenmeyang"), ("initials", "zgsjdx")):
        places = {letter: centre_of(paced.screen, letter) for letter in set(letters)}
        typed = [tap(paced, places[letter])[0] for letter in letters]
        for which, turns in (
            ("", middle(typed, elapsed_ms)),
            (", worst", max(typed, key=elapsed_ms)),
        ):
            figure = f"A key to its candidates, {name}{which}"
            paced.report(figure, elapsed_ms(turns), "ms", turns, at_most=100)
        tap(paced, centre_of(paced.screen, "space"))


@pytest.mark.parametrize("title", ("launcher", *SCREENS))
def test_opening(device, slow_down, title):
    """The first time, which imports the screen, and again."""
    store_conversation(device, 50)
    paced, every_turn = slow_down(), []
    for when in ("", ", again"):
        if title == "launcher":
            paced.device.request("open_settings")
        else:
            paced.screen.home()
        shown, turns = tap(
            paced, HOME_BAR if title == "launcher" else centre_of(paced.screen, title)
        )
        every_turn += turns
        paced.report(f"A tap to {title}{when}", elapsed_ms(shown), "ms", shown, at_most=100)
    paced.report_stall("opening " + title, every_turn)


def test_switching(device, slow_down):
    ids = [store_conversation(device, 50) for _ in range(2)]
    paced, switches = slow_down(), []
    for id in ids * 2:
        ask = paced.device.request
        shown, turns = paced.to_first_frame(":session", ask, "chat_session", op="open", id=id)
        last_frame = max(n for n, turn in enumerate(turns) if turn.calls_of(FRAME))
        switches.append(turns[turns.index(shown[0]) : last_frame + 1])
    turns = middle(switches[1:], busy_ms)
    name = "Switching between two recent conversations"
    paced.report(name, busy_ms(turns), "ms of CPU", turns, at_most=22)


def converse(paced, model, text, *steps):
    """The turns of the event loop in one of the agent's. Nothing polls the device meanwhile."""
    model.script(*steps)
    with paced.recording() as turns:
        request_id = paced.device.submit(text)
        model.wait_for(lambda: not model.steps_left, "the last request")
    assert paced.device.finish(request_id)["done_kind"] == "done"
    return turns


def test_streaming(slow_down, model):
    paced, due_ms = slow_down(), []

    def wait_for_token():
        due_ms.append(due_ms[-1] + TOKEN_MS if due_ms else paced.trace.now_ms())
        while (early_ms := due_ms[-1] - paced.trace.now_ms()) > 0:
            time.sleep(early_ms / 1000)

    converse(paced, model, "Hello", say(MARKDOWN))
    paced.device.tool("get_status")  # It collects.
    turns = converse(paced, model, "Write", say(REPLY, piece_chars=4, before_piece=wait_for_token))
    with_text = [n for n, turn in enumerate(turns) if turn.calls_of(":add_text")]
    during = turns[with_text[0] : with_text[-1] + 1]
    share = 100 * busy_ms(during) / (during[-1].end_ms - during[0].start_ms)
    frames = sum(turn.calls_of(FRAME) > 0 for turn in during)
    note = f"{frames} frames"
    paced.report("Streaming 100 tokens a second", share, "% of CPU", during, at_most=50, note=note)
    late_ms = max(0, during[-1].end_ms - due_ms[-1])
    paced.report("  late in reading the last token", late_ms, "ms", during, at_most=100)
    last_frame = [turn for turn in turns if turn.calls_of(FRAME)][-1]
    ending = [turn for turn in turns if during[-1].end_ms < turn.end_ms <= last_frame.end_ms]
    behind_ms = last_frame.end_ms - during[-1].end_ms
    paced.report("  from reading the last token to the last frame", behind_ms, "ms", ending)
    collections = sum(turn.calls_of(COLLECTION) for turn in turns)
    paced.report("Collections during a 3 KB reply", collections, "in a run", turns, at_most=1)
    paced.report_stall("a turn that streams", turns)


def test_tool_step(slow_down, model):
    paced = slow_down()
    turns = converse(
        paced, model, "Go", *[call("notes", action="list")] * (STEPS + 1), say("Done.")
    )
    called = [n for n, turn in enumerate(turns) if turn.calls_of("agent/turn.py:log")]
    steps = turns[called[0] + 1 : called[-1] + 1]
    name = "A tool step, saving included"
    paced.report(name, busy_ms(steps) / STEPS, "ms of CPU", steps, at_most=60)
    paced.report_stall("a first turn, with TLS and tools", turns)


def test_collection(device, slow_down):
    store_conversation(device, 50)
    paced = slow_down()
    with paced.recording() as turns:
        paced.device.tool("get_status")
    turn = next(turn for turn in turns if turn.calls_of(COLLECTION)).only(COLLECTION)
    paced.report(
        "A collection's pause", turn.ms / turn.calls_of(COLLECTION), "ms", [turn], at_most=60
    )
    paced.report_stall("get_status", turns)


def test_search(device, slow_down, model):
    remember(device, ENTRIES)
    paced, queries = slow_down(), sentences(5)
    recalls, searches = [], []
    for query in itertools.islice(queries, 3):
        turns = converse(paced, model, query, say("Noted."))
        recalls.append([turn.only("recall.py:before_turn") for turn in turns])
        with paced.recording() as turns:
            paced.device.tool("memory", action="search", query=query, limit=10)
        searches.append(turns)
    recall = middle(recalls, busy_ms)
    name = "Recall before a turn, at 6,000 entries"
    paced.report(name, busy_ms(recall), "ms of CPU", recall, at_most=100)
    found = middle([[turn.only("search.py:find") for turn in each] for each in searches], busy_ms)
    paced.report("A search of them", busy_ms(found), "ms of CPU", found)
    paced.report_stall("search", list(itertools.chain(*searches)))


def test_ui_inspect(device, slow_down):
    source = app_making.app("for n in range(300): ui.label(n, x=n % 10 * 66, y=n // 10 * 35)")
    app_making.push(device, "many", source)
    paced = slow_down()
    with paced.recording() as starting:
        assert paced.device.tool("app_start", name="many")["ready"]
    paced.report_stall("starting an app of 300 widgets", starting)
    with paced.recording() as turns:
        paced.device.simulator.watchdog.stop(b"")  # A busy computer could starve it in one turn.
        check = {"name": "ui_inspect", "args": {"action": "check"}}
        assert paced.device.link.request("tool_call", SLOW_S, **check)["ok"]
    paced.report("ui_inspect check of 300 widgets", busy_ms(turns), "ms of CPU", turns)
    paced.report_stall("ui_inspect", turns)


def test_backup(device, slow_down, tmp_path):
    for messages in (50, 50, 2000):
        store_conversation(device, messages)
    remember(device, ENTRIES_A_FILE)
    paced = slow_down()
    with paced.recording() as turns:
        backups.run(paced.device, "backup", tmp_path / "backup.zip")
    paced.report("A backup of 150 KB", busy_ms(turns), "ms of CPU", turns)
    paced.report_stall("a backup", turns)


def test_update(device, model, slow_down, tmp_path):
    with Feed(tmp_path, tls=True) as feed:
        feed.offer(NEW.encode().ljust(256 * 1024, b"\0"))
        device.request("fs_write", path="/flash/ca.pem", text=feed.ca_pem)
        feed.subscribe(device)
        device.request("mode", standalone=0)
        paced = slow_down()
        paced.device.submit("Holds the restart back")
        open_updates(paced.screen)
        paced.screen.find("Install")
        first = len(paced.trace.turns())
        confirm(paced.screen)
        paced.device.wait_for(lambda: paced.device.request("update")["state"] == "waiting")
    turns = [turn for turn in paced.trace.turns(first) if not turn.calls_of(":ui_tree")]
    paced.report("An update of 256 KB", busy_ms(turns), "ms of CPU", turns)
    paced.report_stall("an update", turns)


def test_long_list(device, slow_down):
    for start in (0, 500):
        items = "\n".join(f"- [ ] item {number}" for number in range(start, start + 500))
        device.tool("notes", action="append", name="long", text=items)
    remember(device, 400)
    paced = slow_down()
    paced.screen.open("Notes")
    _, turns = tap(paced, centre_of(paced.screen, "Long"))
    paced.report_stall("opening a list of 1,000 items", turns)
    _, turns = tap(paced, centre_of(paced.screen, "item 2"))
    paced.report_stall("ticking one of them", turns)
    paced.screen.home()
    _, turns = tap(paced, centre_of(paced.screen, "Memory"))
    paced.report_stall("opening Memory", turns)
