"""A year of use: 50 turns a day, 5 jobs and 20 apps.

The days pass on the firmware's own classes, without a boot. The whole firmware is then timed on
what they left, after the first day and after the last. `make test` has a year of two days.
"""

import statistics

import pytest

from tests.bench.cpu import cpu_ms
from tests.harness.backups import run
from tests.harness.device import wait_for
from tests.harness.model_server import say
from tests.harness.screen import Screen

TURNS_A_DAY = 50
JOBS = 5
APPS = 20
APP = "from claw import ui\n\n" + "# An app of the usual size.\n" * 200
DAYS_A_CALL = 10
QUERIES = (
    "how do I read a file from the board",
    "timer interrupt callback",
    "what is the default timeout of a socket",
    "memory allocation on the heap",
    "which pins does the display use",
)


async def live(rig, prose, card_image, days, turns_a_chat, until_full):
    """Each turn asks 100 bytes and is answered 800. Returns how many turns were taken."""
    from system import files

    device = rig.Device(rig.Slot(rig.card_disk(card_image)) if card_image else None)
    text, turns = rig.Prose(prose, days[0] * 50_000), 0
    try:
        for day in days:
            device.clock.seconds = rig.START_S + day * rig.DAY_S
            for number in range(day * 50, day * 50 + 50):
                if number % turns_a_chat == 0:
                    device.chats.new()
                mark = f"turn{number}x "
                device.turn(
                    device.chats.current_id, mark + text.take(100 - len(mark)), text.take(800)
                )
                turns += 1
                if number % 10 == 0:
                    await device.facts.add(text.take(150))
                if number % 5 == 4:
                    await device.tend()
            for path in rig.paths("/flash/system/jobs") + rig.paths("/flash/system/apps"):
                files.save_record(path, 1, files.load_record(path, 1))
    except OSError:
        if not until_full:
            raise
    await device.tend()
    return turns


class Owner:
    def __init__(self, device, model, rig, prose, has_card, turns_a_chat):
        self.device, self.turns = device, 0
        self._live = lambda days: rig(
            live,
            prose,
            has_card and str(device.simulator.state.card),
            days,
            turns_a_chat,
            not has_card,
        )
        device.hardware.card.set_in(has_card)
        device.configure_model(model.url)
        model.always(say("Noted."))
        for number in range(JOBS):
            job = {"cron_expr": f"{number} 3 1 1 *", "prompt": "Sum up the news. " * 20}
            device.tool("schedule", action="add", **job)
        for number in range(APPS):
            assert device.request("fs_write", path=f"/flash/apps/app{number}.py", text=APP)["ok"]
            state = '{"values":{"score":1},"version":1}'
            path = f"/flash/system/apps/app{number}.state.json"
            assert device.request("fs_write", path=path, text=state)["ok"]

    def live(self, first, last):
        """Stops early if the flash is full."""
        self.device.power_off()
        for start in range(first, last, DAYS_A_CALL):
            days = list(range(start, min(last, start + DAYS_A_CALL)))
            taken = self._live(days)
            self.turns += taken
            if taken < TURNS_A_DAY * len(days):
                break
        self.device.power_on()

    def search(self, query):
        return self.device.tool("memory", action="search", query=query)

    def assert_finds(self, turns):
        for number in turns:
            found = self.search(f"turn{number}x")
            assert found["hits"][0]["text"].startswith(f"turn{number}x "), number
            assert "incomplete" not in found

    def times_ms(self):
        """The interpreter's CPU time for each thing that the owner waits for."""
        device = self.device

        def timed(work, *arguments):
            started = cpu_ms(device.simulator.interpreter_pid)
            work(*arguments)
            return cpu_ms(device.simulator.interpreter_pid) - started

        def boot():
            device.power_cycle()
            self.search("aardvark")  # It waits until the index is ready.
            return cpu_ms(device.simulator.interpreter_pid)

        def listed():
            assert len(device.request("chat_session", op="list", max=10)["sessions"]) > 1

        times = {"boot": min(boot() for _ in range(3))}
        times["list"] = statistics.median(timed(listed) for _ in range(15))
        times["search"] = statistics.mean(
            min(timed(self.search, query) for _ in range(3)) for query in QUERIES
        )
        id = device.request("chat_session", op="new")["id"]
        times["save"] = statistics.median(timed(device.ask, query) for query in QUERIES * 2)
        device.request("chat_session", op="delete", id=id)
        return times


@pytest.fixture
def owner(device, model, micropython, rig, prose):
    micropython.flash = device.simulator.state.flash
    return lambda has_card, turns_a_chat: Owner(device, model, rig, prose, has_card, turns_a_chat)


def test_a_year_with_a_card(owner, boot, restore_whole, amount, seeded, tmp_path):
    me, days = owner(has_card=True, turns_a_chat=5), amount(2, 365)
    me.live(0, 1)
    first = me.times_ms() if days > 2 else {}
    me.live(1, days)
    assert me.turns == days * TURNS_A_DAY
    if first:
        last = me.times_ms()
        print({name: (round(first[name], 1), round(last[name], 1)) for name in first})
    me.assert_finds([0, me.turns - 1, *seeded.sample(range(me.turns), amount(3, 200))])
    listed = me.device.request("chat_session", op="list")["sessions"]
    assert len(listed) == 1 + me.turns // 5
    assert len(me.device.request("chat_session", op="history", id=2)["messages"]) == 10
    assert [line for line in me.device.log if line.startswith("[warning]")] == []

    run(me.device, "backup", tmp_path / "year.zip")
    for device in (me.device, boot()):
        me.device = device
        restore_whole(me.device, tmp_path / "year.zip")
        assert me.device.request("chat_session", op="list")["sessions"] == listed
        me.assert_finds([0, me.turns // 2, me.turns - 1])
    assert [name for name in first if last[name] > 2 * first[name]] == [], (first, last)


@pytest.mark.parametrize("turns_a_chat", [1, 5, 100_000])
def test_without_a_card_the_flash_holds_4000_turns(owner, amount, seeded, turns_a_chat):
    if not amount(False, True):
        pytest.skip("only in make torture")
    me = owner(has_card=False, turns_a_chat=turns_a_chat)
    device = me.device
    me.live(0, 4000 // TURNS_A_DAY)
    assert me.turns == 4000
    me.assert_finds([0, 3999, *seeded.sample(range(4000), 50)])
    print(device.tool("get_status")["flash_free"] // 1024, "KB are free after 4,000 turns")
    me.live(4000 // TURNS_A_DAY, 365)
    print(f"The flash was full after {me.turns} turns")

    Screen(device).wait_for_text("Insert an SD card")
    assert me.search("turn7x")["hits"]
    for each in device.request("chat_session", op="list")["sessions"][
        -300 // min(turns_a_chat, 150) :
    ]:
        assert device.request("chat_session", op="delete", id=each["id"])["ok"]
    wait_for(lambda: not device.request("fs_stat", path="/flash/chats/erasing.json")["size"], 120)
    assert device.ask("Is there room again?")["last_reply"] == "Noted."
