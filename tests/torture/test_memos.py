"""Recorder with a card that is pulled at each write, and for its whole two hours."""

import struct

from tests.harness.inside import probed
from tests.harness.media import samples_of, tone
from tests.harness.screen import Screen

SPEECH = tone(0.5)
CLOSING_WRITES = 9


def test_a_card_pulled_while_a_memo_is_closed_keeps_it_once(screen, card_files, amount, seeded):
    device = screen.device
    slot, audio = device.hardware.card, device.hardware.audio
    screen.open("Recorder")
    # Four times over, so that the names come to lie across two sectors of the folder.
    pulls = amount([seeded.randrange(CLOSING_WRITES)], list(range(CLOSING_WRITES)) * 4)
    for count, writes in enumerate(pulls, 1):
        audio.speed = 5
        audio.say(SPEECH)
        screen.tap("Record")
        device.wait_for(lambda: any(text[:2] == "0:" and text > "0:02" for text in screen.texts()))
        audio.speed = 0  # The next writes are then those that close it.
        slot.pull_after(writes)
        screen.home()
        screen.wait_for_app("launcher")
        slot.set_in(True)
        # A banner about the card may come or go, and move the tiles under the finger.
        device.wait_for(lambda: screen.app == "recorder" or screen.open("Recorder"))
        screen.wait_for_text("Memo 20")
        found = card_files(device)
        memos = [data for path, data in found.items() if "/recordings/" in path]
        assert len(memos) == count, (writes, list(found))
        assert all(samples_of(memo).startswith(SPEECH) for memo in memos)


async def heap_and_header(parts):
    import gc
    import os

    from apps.recorder import memos

    gc.collect()
    found = {"heap": gc.mem_alloc(), "memos": []}
    for name, _, _, size in os.ilistdir(memos.FOLDER):
        with open(memos.FOLDER + "/" + name, "rb") as file:
            found["memos"].append((name, size, list(file.read(44))))
    return found


def test_a_long_memo_takes_no_more_memory_and_stops_at_two_hours(built, tmp_path, amount):
    with probed(built, tmp_path, heap_and_header) as device:
        screen, heaps, seconds = Screen(device), [], amount(30, 7200)

        def has_ended():
            found = device.request("probe")["result"]
            ((name, size, _),) = found["memos"]
            heaps.append(found["heap"])
            return name.endswith(".wav") or (seconds < 7200 and size > 32000 * seconds)

        screen.open("Recorder")
        screen.tap("Record")
        screen.find("Mic on")
        device.hardware.audio.speed = 10_000
        device.wait_for(has_ended, timeout_s=3000)
        assert max(heaps) - heaps[0] < 40_000
        if seconds == 7200:
            screen.wait_for_text("The memo reached two hours, and is saved.")
            screen.wait_for_text("2:00:00")
            ((_, size, header),) = device.request("probe")["result"]["memos"]
            assert struct.unpack("<I", bytes(header[40:])) == (size - 44,) == (230_400_000,)
