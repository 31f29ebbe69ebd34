"""A restore that is cut off at any write leaves a device that starts normally, and can go on."""

import random

import pytest

from tests.harness.backups import run
from tests.harness.model_server import say


def test_a_power_cut_at_any_write(device, model, cutter, restore_whole, tmp_path):
    model.always(say("Noted. " * 700))
    device.configure_model(model.url)
    device.ask("first")
    run(device, "backup", tmp_path / "b.zip")
    device.ask("second")
    device.tool("notes", action="append", name="later", text="eggs")
    device.configure_model("http://127.0.0.1:9/v1", api_key="sk-for-port-nine")

    def observe():
        rows = device.request("chat_session", op="history")["messages"]
        chosen = device.request("llm_config_get")
        return len(rows), chosen["base_url"], chosen["has_key"]

    def is_between(old, found, new):
        assert not device.request("hello")["safe_mode"]
        assert found[1:] in (old[1:], new[1:])
        restore_whole(device, tmp_path / "b.zip")
        return observe() == new == (2, model.url, False)

    cutter.check([lambda: restore_whole(device, tmp_path / "b.zip")], observe, is_between)


def test_the_card_pulled_at_any_write(boot_with_card, choose, stored, restore_whole, tmp_path):
    photo = random.Random(1).randbytes(7000)
    source = boot_with_card({"agent/list.txt": b"milk", "media/2026/a.jpg": photo})
    run(source, "backup", tmp_path / "b.zip")
    source.power_off()

    device = boot_with_card({"agent/list.txt": b"eggs", "media/newer.jpg": photo[::-1]})
    device.tool("notes", action="append", name="later", text="eggs")
    device.power_off()
    slot, state = device.hardware.card, device.simulator.state
    images = {image: image.read_bytes() for image in (state.flash, state.card)}

    def start_afresh():
        device.power_off()
        for image, data in images.items():
            image.write_bytes(data)
        device.power_on()

    start_afresh()
    before = slot.writes
    restore_whole(device, tmp_path / "b.zip")
    for writes in choose(list(range(slot.writes - before))):
        start_afresh()
        slot.pull_after(writes)
        assert "SD card" in run(device, "restore", tmp_path / "b.zip", "--yes", status=1)
        assert not device.request("hello")["safe_mode"]
        assert "/flash/notes/later.md" in stored(device)
        slot.set_in(True)
        restore_whole(device, tmp_path / "b.zip")
        assert stored(device)["/sdcard/media/newer.jpg"] == photo[::-1]


def test_a_file_larger_than_the_free_space(boot, amount, stored, restore_whole, tmp_path):
    if not amount(False, True):
        pytest.skip("only in make torture")
    size = 2_170_000
    data, device = random.Random(2).randbytes(size + 5000), boot(on=False)
    pad = {"/flash/system/pad": bytes(1_600_000)}
    stored.put(device, pad | {"/flash/data/long": data[:size]})
    device.power_on()
    run(device, "backup", tmp_path / "b.zip")
    device.power_off()
    stored.put(device, {"/flash/data/long": b""})
    stored.put(device, {"/flash/data/long": data})
    device.power_on()
    assert device.request("backup", op="describe")["free_bytes"] < size
    restore_whole(device, tmp_path / "b.zip")
