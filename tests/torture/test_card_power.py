"""A power cut, or a pulled card, at every write while conversations are packed, moved and erased.

The flash is low, so each pack goes straight on to the card. One conversation is there already, as
release 0.1.0 moved it there, and one is too long for a pack.
"""

import pytest

pytestmark = pytest.mark.simulator_only

TURNS = {2: 2, 3: 7, 4: 2, 5: 2, 6: 1}  # By conversation.
DELETED = [2, 5]


async def prepare(rig, prose, turns):
    import os

    from system import files

    device, text, said = rig.Device(rig.Slot(rig.card_disk())), rig.Prose(prose), []
    for id, count in sorted(turns):
        assert device.chats.create() == id
        lines = []
        for turn in range(count):
            lines += [f"chat{id}x turn{turn}x", text.take(500)]
            device.turn(id, *lines[-2:])
        said.append((id, lines))
    files.make_folders("/sdcard/chats")
    with open("/flash/chats/4.jsonl", "rb") as file:
        device.card.create("/sdcard/chats/4-0a1b2c3d.jsonl", [file.read()])
    device.chats.get(4).update(moved_to="/sdcard/chats/4-0a1b2c3d.jsonl")
    os.remove("/flash/chats/4.jsonl")
    device.card.create("/sdcard/agent/kept.txt", [b"kept" * 3000])
    await device.search.indexer.caught_up()
    rig.fill_flash(400)
    return said


async def interrupt(rig, said, deleted, how, chosen):
    """With `chosen` None, it only counts the writes at which it could."""
    from firmware.features.storage import packer
    from memory.archive import packs
    from system import files

    packs.PACK_BYTES, packer.MAX_LOOSE_BYTES = 3000, 1000  # The same steps, with fewer writes.
    trace = []
    flash, card = rig.Overlay(rig.flash_disk(), trace), rig.Overlay(rig.card_disk(), trace)
    acknowledged = {}

    async def work(slot):
        flash.blocks, card.blocks = {}, {}
        trace.clear()
        rig.remount(flash)
        device = rig.Device(slot)
        await device.tend()
        for id in deleted:
            device.chats.delete(id)
            acknowledged[id] = len(trace)
        await device.tend()
        return device

    async def check(device, gone):
        """Nothing is lost before the work is finished, and nothing is left over after it."""
        for is_finished in (False, True):
            for id, lines in said:
                if device.chats.exists(id):
                    assert id not in gone and device.history(id, 100) == lines, id
                    found = await device.find(f"chat{id}x")
                    assert (found[0] and not found[1]) if is_finished else any(found), (id, found)
                else:
                    assert id in deleted and not (await device.find(f"chat{id}x"))[0], id
            await device.tend()
        for id, _ in said:
            copies = rig.holders(f"chat{id}x turn0x")
            copies = [path for path in copies if "catalogue" not in path and "meta" not in path]
            assert len(copies) == device.chats.exists(id), (id, copies)
            assert device.chats.exists(id) or not rig.holders(f"chat{id}x"), id
        assert files.size("/sdcard/agent/kept.txt") == 12_000
        with open("/sdcard/agent/kept.txt", "rb") as file:
            assert file.read() == b"kept" * 3000
        await device.stop()

    if how == "pull":
        for writes in [-1] if chosen is None else chosen:
            print("pulled after", writes)
            slot = rig.Slot(card)
            slot.writes_left = writes
            device = await work(slot)
            if chosen is None:
                return -1 - slot.writes_left
            assert not slot.is_in
            slot.is_in = True
            device.card.check()
            await check(device, deleted)
        return len(chosen)

    await (await work(rig.Slot(card))).stop()
    writes = list(trace)
    # A card writes a sector whole or not at all. The flash can tear a write.
    cuts = [(done, False) for done in range(len(writes))]
    cuts += [(done, True) for done, write in enumerate(writes) if write[0] is flash]
    for cut in chosen or ():
        done, is_torn = cuts[cut % len(cuts)]  # The indexer's timing varies the count a little.
        print("cut after", done, is_torn)
        flash.blocks, card.blocks = {}, {}
        for disk, block, offset, data in writes[:done]:
            disk.apply(block, offset, data)
        disk, block, offset, data = writes[done]
        if is_torn:
            disk.apply(block, offset, data[: len(data.rstrip(b"\xff") or data) // 2])
        trace.clear()
        rig.remount(flash)
        await check(rig.Device(rig.Slot(card)), [id for id in deleted if acknowledged[id] <= done])
    return len(cuts) if chosen is None else len(chosen)


@pytest.mark.parametrize(("how", "figure_name"), [("cut", "power cuts"), ("pull", "cards pulled")])
def test_packing_moving_and_erasing(rig, prose, choose, record_property, how, figure_name):
    said = rig(prepare, prose, list(TURNS.items()))
    chosen = choose(list(range(rig(interrupt, said, DELETED, how, None))))
    for at in range(0, len(chosen), 20):
        assert rig(interrupt, said, DELETED, how, chosen[at : at + 20])
    record_property(figure_name, len(chosen))
