"""A flash that release 0.1.0 has filled with loose conversations is packed, and loses none."""

import pytest

pytestmark = pytest.mark.simulator_only


async def fill_and_pack(rig, prose, room_kb, turns_a_chat, has_card):
    from system import files

    rig.fill_flash(room_kb)
    files.make_folders("/flash/chats")
    text, turns = rig.Prose(prose), 0
    while files.free_bytes("/flash") > 64 * 1024:  # As little as its index gives back.
        id = 1 + turns // turns_a_chat
        with open(f"/flash/chats/{id}.meta.json", "w") as file:
            file.write(f'{{"title":"Chat {id}","updated":{id},"version":1}}')
        with open(f"/flash/chats/{id}.jsonl", "a") as file:
            for turn in range(turns, turns + min(turns_a_chat, 20)):
                file.write(f'{{"role":"user","content":"turn{turn}x"}}\n')
                file.write(f'{{"role":"assistant","content":"{text.take(900)}"}}\n')
        turns = turn + 1

    device = rig.Device(rig.Slot(rig.card_disk()) if has_card else None)
    await device.tend()
    listed = await device.chats.all_summaries()
    assert [each["title"] for each in listed] == [f"Chat {n}" for n in range(id, 0, -1)]
    said = []
    for each in reversed(listed):
        said += device.history(each["id"], 200)[::2]
    assert said == [f"turn{turn}x" for turn in range(turns)]
    found, missed = await device.find(f"turn{turns - 1}x")
    return bool(found), missed, files.free_bytes("/flash") // 1024


@pytest.mark.parametrize(("turns_a_chat", "has_card"), [(2, False), (100_000, True)])
def test_it_is_packed(rig, prose, amount, turns_a_chat, has_card):
    room_kb = amount(300, 4000)
    is_found, missed, free_kb = rig(fill_and_pack, prose, room_kb, turns_a_chat, has_card)
    assert is_found and not missed and free_kb > room_kb // 2


def test_one_that_has_no_room_to_be_packed_stays_whole_and_search_says_so(rig, prose):
    is_found, missed, _ = rig(fill_and_pack, prose, 600, 100_000, False)
    assert missed and not is_found
