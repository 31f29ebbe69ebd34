"""A flash that is filling up."""

import pytest

from tests.harness.device import wait_for
from tests.harness.model_server import say
from tests.harness.screen import Screen

CHAT_KB = 120


def fill(free_kb, chat_kb):
    """Conversations 1 to 4, oldest first; then ballast."""
    import binascii
    import os

    from memory.conversations import Conversations
    from system import files
    from system.events import Events

    class Clock:
        def now(self):
            return 0

        def in_words(self):
            return ""

    chats = Conversations(Clock(), Events())
    for city in ("Lisbon", "Quito", "Osaka", "Perth"):
        chats.begin_turn(chats.current_id, "I was in " + city)
        chat = chats.get(chats.current_id)
        for _ in range(chat_kb // 8):
            noise = binascii.b2a_base64(os.urandom(6000)).decode()
            chat.append({"role": "work", "padding": noise})
        chat.append({"role": "assistant", "content": "Lovely."})
        if city != "Perth":
            chats.new()
    with open("/flash/ballast", "wb") as file:
        while files.free_bytes("/flash") > free_kb * 1024:
            file.write(bytes(16 * 1024))
            file.flush()


@pytest.fixture
def crowded(boot, micropython):
    """Switched off, with 300 KB free."""
    device = boot(on=False)
    micropython.flash = device.simulator.state.flash
    micropython(fill, 300, CHAT_KB)
    return device


def history(device, id):
    rows = device.request("chat_session", op="history", id=id)["messages"]
    return [row["content"] for row in rows]


def test_old_conversations_move_to_the_card_and_still_open(crowded, model):
    device, screen = crowded, Screen(crowded)
    device.power_on()
    screen.wait_for_text("Moved old chats to the SD card")
    wait_for(lambda: not device.request("fs_stat", path="/flash/chats/3.meta.json")["size"])
    device.power_cycle()
    assert history(device, 1) == ["I was in Lisbon", "Lovely."]
    assert device.request("mem_reindex")["ok"]
    assert device.tool("memory", action="search", query="quito")["hits"][0]["by"] == "user"

    device.hardware.card.set_in(False)
    device.configure_model(model.url)
    device.request("chat_session", op="open", id=1)
    assert "Put that card in" in history(device, 1)[0]
    assert device.request("chat_inject", text="Hello")["err"] == "no_card"
    found = device.tool("memory", action="search", query="lisbon")
    assert found["hits"] == [] and "SD card" in found["incomplete"]

    device.hardware.card.set_in(True)
    model.script(say("In Lisbon."))
    device.ask("Where was I?")
    assert model.requests[0].asked[0] == "I was in Lisbon"
    assert history(device, 1)[-1] == "In Lisbon."
    assert device.tool("memory", action="search", query="quito")["hits"]


def test_without_a_card_it_warns_and_keeps_everything(crowded):
    device, screen = crowded, Screen(crowded)
    device.hardware.card.set_in(False)
    device.power_on()
    screen.wait_for_text("Insert an SD card")

    device.subscribe()
    for number in range((device.tool("get_status")["flash_free"] - 90_000) // 28_672):
        device.request("fs_write", path=f"/flash/more{number}", text="x" * 28_000)
    assert device.next_event("storage_low")["free_bytes"] < 128 * 1024

    device.power_off()
    device.hardware.card.set_in(True)
    device.hardware.card.pull_after(40)
    device.power_on()
    screen.wait_for_text("The SD card was removed")
    assert history(device, 1) == ["I was in Lisbon", "Lovely."]


def begin_a_trial():
    from system import files
    from system.version import VERSION

    record = {"to": VERSION, "slot": "ota_0", "outcome": "switching"}
    files.save_record("/flash/system/update.json", 1, record)


def test_nothing_is_packed_while_an_update_may_be_undone(device, micropython):
    device.request("settings", set={"update_trial_s": 3})  # Longer than packing waits.
    device.power_off()
    micropython.flash = device.simulator.state.flash
    micropython(fill, 300, CHAT_KB)
    micropython(begin_a_trial)
    device.power_on()
    Screen(device).wait_for_text("Moved old chats")
    assert [line[7:12] for line in device.log if line[7:12] in ("Updat", "Moved")] == [
        "Updat",
        "Moved",
    ]


def test_a_full_flash_refuses_an_entry_and_keeps_the_rest(boot, micropython):
    device = boot(on=False)
    micropython.flash = device.simulator.state.flash
    micropython(fill, 160, 0)
    device.power_on()
    kept = 0
    while (added := device.call_tool("memory", action="add", text=f"n{kept} " + "x" * 2000))["ok"]:
        kept += 1
    assert "storage is full" in added["err"]
    device.power_cycle()
    for number in (0, kept - 1):
        assert device.tool("memory", action="search", query=f"n{number}")["hits"]
