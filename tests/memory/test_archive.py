"""Conversations that have been packed: read, listed, searched, moved and erased."""

import gzip
import random
from pathlib import Path


def compress(texts):
    from memory.archive import gzip

    stored = []
    for text in texts:
        gzip.write("/flash/x.gz", bytes.fromhex(text))
        assert list(gzip.read("/flash/x.gz")) == list(bytes.fromhex(text))
        with open("/flash/x.gz", "rb") as file:
            stored.append(file.read().hex())
    return stored


def test_a_computer_opens_what_is_compressed(micropython, prose):
    text = Path(prose).read_bytes()[:42_000]
    inputs = [text, b"", b"a", b"\n" * 70_000 + text, random.Random(1).randbytes(5000)]
    stored = [bytes.fromhex(each) for each in micropython(compress, [d.hex() for d in inputs])]
    assert [gzip.decompress(each) for each in stored] == inputs
    assert len(stored[0]) < 1.05 * len(gzip.compress(text))


async def one_long_conversation(rig, prose):
    device, text, said = rig.Device(), rig.Prose(prose), []
    for turn in range(130):
        answer = "é" * 60_000 + " needle" if turn == 50 else text.take(800)
        said += [f"mark{turn}x " + text.take(90), answer]
        device.turn(1, *said[-2:])
        if turn == 20:
            skip = device.chats.get(1).turn_start_within(0)
            device.chats.get(1).update(skip=skip, groups=["card"])
        if turn % 10 == 0:
            await device.tend()
    await device.stop()
    device = rig.Device()
    chat = device.chats.get(1)
    assert device.history(1) == said
    assert [each["content"] for each in chat.messages()] == said[40:]
    assert [each["content"] for each in chat.messages_before(chat.size)] == said[:39:-1]
    assert (chat.turn_start_within(chat.size), chat.listed("groups")) == (skip, ["card"])
    for word in ("mark0x", "mark64x", "mark129x", "needle"):
        assert await device.find(word) == (["1.jsonl"], None), word
    return len(chat.runs)


def test_packing_changes_no_record_and_no_offset(rig, prose):
    assert rig(one_long_conversation, prose) >= 3


async def many_conversations(rig):
    import gc

    from system import files

    device, free = rig.Device(), files.free_bytes("/flash")
    for number in range(2, 300):
        device.turn(device.chats.create(), f"topic{number}x", "Noted.")
        if number % 40 == 0:
            await device.space.tend()
    device.turn(7, "again", "Noted.")
    device.chats.get(9).update(groups=["card"])  # This does not make it newer.
    device.chats.delete(298)
    await device.tend()
    await device.stop()
    device = rig.Device()
    lists = [device.chats.summaries(5), device.chats.summaries(150)]
    lists.append(await device.chats.all_summaries())
    assert lists[2][1]["title"] == "topic299x"
    lists = [[each["id"] for each in listed] for listed in lists]
    assert await device.find("topic3x") == (["3.jsonl"], None)
    held = []
    for ids in (range(2, 100), range(100, 280)):
        for id in ids:
            assert device.chats.get(id).title == f"topic{id}x"
        gc.collect()
        held.append(gc.mem_alloc())
    return lists, device.chats.create(), free - files.free_bytes("/flash"), held[1] - held[0]


def test_many_conversations_are_listed_in_order_and_take_little_room(rig):
    lists, next_id, flash_bytes, heap_growth = rig(many_conversations)
    order = [7, 299, *range(297, 7, -1), 6, 5, 4, 3, 2, 1]
    assert lists == [order[:5], order[:150], order]
    assert next_id == 300
    assert flash_bytes < 160 * 1024
    assert heap_growth < 16 * 1024


async def with_the_card_out(rig, prose):
    from memory.conversation import AWAY
    from memory.search.indexer import ON_THE_CARD

    slot, text = rig.Slot(rig.card_disk()), rig.Prose(prose)
    device = rig.Device(slot)
    rig.fill_flash(450)
    for word in ("quito", "osaka", "perth"):
        id = device.chats.new()
        for turn in range(14):
            device.turn(id, f"{word}{turn}x", text.take(900))
    await device.tend()
    assert device.history(4)[0] == "perth0x"
    assert [path[:7] for path in rig.holders("perth1x")] == ["/sdcard"]  # The open one too.

    slot.is_in = False
    assert device.chats.get(2).is_away and device.history(2) == [AWAY]
    assert await device.find("quito1x") == ([], ON_THE_CARD)
    device.chats.get(4).update(skip=device.chats.get(4).size)
    assert not device.chats.get(4).is_away
    assert [each["id"] for each in await device.chats.out_of_reach()] == [4, 3, 2]
    device.turn(4, "Still there?", "Yes.")
    assert "Older messages" in device.history(4)[0]
    device.chats.delete(3)
    await device.tend()
    assert not rig.holders("osaka") and len(device.chats.summaries(9)) == 3
    await device.stop()

    slot.is_in = True
    device = rig.Device(slot)
    assert rig.holders("osaka") and await device.find("osaka1x") == ([], None)
    await device.tend()
    assert not rig.holders("osaka") and not device.store.erasing
    assert not (await device.search._packed.look_up(["osaka1x"], False)).counts[0]
    assert await device.find("quito1x") == (["2.jsonl"], None)
    assert len(device.history(4)) == 30

    for id in (2, 4):
        device.chats.delete(id)
    await device.tend()
    return [path for path in rig.paths("/sdcard/chats") if path.endswith(".gz")]


def test_a_conversation_deleted_while_its_card_is_out_is_erased_when_it_returns(rig, prose):
    assert rig(with_the_card_out, prose) == []


async def with_damage(rig, prose, suffix):
    device, text = rig.Device(), rig.Prose(prose)
    for turn in range(45):
        device.turn(1, f"mark{turn}x", text.take(800))
    await device.tend()
    device.turn(1, "Later", "Yes.")
    await device.stop()
    (path,) = (each for each in rig.paths("/flash/chats/packs") if each.endswith(suffix))
    with open(path, "r+b") as file:
        file.write(b"\xff" * 900)
    device = rig.Device()
    seen = len(list(device.chats.get(1).messages()))
    return await device.find("mark3x"), device.history(1)[0], seen


def test_a_damaged_index_is_made_again(rig, prose):
    assert rig(with_damage, prose, ".idx") == [[["1.jsonl"], None], "mark0x", 92]


def test_a_damaged_pack_is_reported_and_the_conversation_goes_on(rig, prose):
    (hits, missed), first_row, seen = rig(with_damage, prose, ".gz")
    assert (hits, seen) == ([], 2)
    assert "damaged" in missed and "damaged" in first_row


async def a_year_of_facts(rig):
    import os

    from firmware.features.memory import consolidation

    device = rig.Device()
    for day in range(70):
        await device.facts.add(f"Fact{day}x")
        if day == 40:
            _, done = await consolidation._batch(9999)
            consolidation.CONSOLIDATED.save({"done": done})
        device.clock.seconds += rig.DAY_S
    await device.tend()
    await device.facts.forget("Fact3x")
    (hit,) = await device.search.find_in_all("fact33x 2025", 5, ())
    new, _ = await consolidation._batch(9999)
    return sorted(os.listdir("/flash/memory/daily")), hit.source, hit.day, new


def test_past_months_of_daily_notes_are_joined_and_keep_their_dates(rig):
    names, source, day, unconsolidated = rig(a_year_of_facts)
    assert names[:3] == ["2025-01.md", "2025-02.md", "2025-03-01.md"] and len(names) == 13
    assert (source, day) == ("/flash/memory/daily/2025-02.md", "2025-02-03")
    assert (unconsolidated[0], len(unconsolidated)) == ("- (2025-02-11) Fact41x", 29)
