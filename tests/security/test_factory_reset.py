"""A factory reset leaves none of the owner's words, wherever the power is cut."""

import os

import pytest

from tests.harness import command
from tests.harness.feed import rebooted
from tests.harness.locking import plant_pin
from tests.harness.screen import Screen

BLOCKS = 992


def fill(device):
    device.tool("notes", action="append", name="zqname", text="zqnote " * 1000)
    device.tool("notes", action="append", name="gone", text="zqdeleted " * 1000)
    device.tool("notes", action="delete", name="gone")
    device.tool("sd_agent_write", path="deep/er/diary.txt", text="zqcard " * 500)
    device.configure_model("http://127.0.0.1:9/v1", model="zqmodel", api_key="zqkey0123456789")
    assert b"zqdeleted" in device.simulator.state.flash.read_bytes()


def nvs_of(device):
    return device.simulator.state.flash.with_name("nvs.img").read_bytes()


def erased(device, last_step):
    """One boot erases, and the next starts afresh."""
    boots, simulator = device.simulator.boots, device.simulator
    last_step()
    device.wait_for(lambda: simulator.boots == boots + 2 and simulator.provisioner.is_ready)
    assert b"zq" not in simulator.state.flash.read_bytes()
    assert Screen(device).app == "setup"


def test_from_settings_with_the_card(boot_with_card, card_files):
    old = {"chats/1.jsonl": b"zqchat" * 9000, "media/a.jpg": b"zqphoto", "mine.txt": b"Not ours"}
    device = boot_with_card(old | {"agent/café.txt": b"zqaccent"})
    screen = Screen(device)
    fill(device)
    key = nvs_of(device).rstrip(b"\xff")[-32:]
    screen.open("Settings")
    screen.scroll_to("Factory reset")
    screen.tap("Factory reset")
    screen.wait_for_text("They stay, for anyone who has the card")
    label = screen.find("Erase the SD card too")
    screen.tap_at(label["x"] + label["w"] + 70, label["y"] + 10)
    screen.wait_for_text("They are overwritten")
    screen.tap("Continue")
    screen.tap("Keep")
    screen.tap("Continue")
    erased(device, lambda: screen.tap("Erase"))
    assert key not in nvs_of(device)
    assert b"zq" not in device.simulator.state.card.read_bytes()
    assert card_files(device) == {"/sdcard/mine.txt": b"Not ours"}


def test_from_safe_mode_the_card_stays_unless_chosen(screen, card_files):
    device = screen.device
    fill(device)
    assert device.request("factory_reset")["err"] == "bad_request"
    rebooted(device, lambda: device.request("safe_mode", enable=True))
    screen.tap("Factory reset")
    screen.tap("Continue")
    erased(device, lambda: screen.tap("Erase"))
    assert list(card_files(device)) == ["/sdcard/agent/deep/er/diary.txt"]


def test_a_forgotten_pin_leads_to_it(boot, micropython):
    device = boot(on=False)
    plant_pin(device, micropython)
    device.power_on()
    device.request("unlock", pin="739182")  # Only so that the test can see and touch.
    fill(device)
    screen = Screen(device)
    screen.tap("Forgot the PIN?")
    screen.tap("Cancel")
    screen.tap("Forgot the PIN?")
    screen.tap("Continue")
    erased(device, lambda: screen.tap("Erase"))


def test_tabclaw_asks_first_and_needs_neither_pin_nor_card(boot, micropython):
    device = boot(on=False)
    plant_pin(device, micropython)
    device.hardware.card.set_in(False)
    device.power_on()
    with device.port_released() as port:
        assert "--yes" in command.run("tabclaw", "factory-reset", "--port", port).stderr
        assert device.simulator.boots == 1
        with command.Terminal("tabclaw", "factory-reset", "--port", port) as terminal:
            terminal.answer("recordings too? [y/N]: ", "y")
            terminal.answer("Type erase to go on: ", "erase")
            terminal.wait_for("Erased.")
    assert "locked" not in device.request("hello")


def cut_everywhere(cuts):
    """How the first boot ended for each cut, provided that the later ones left nothing."""
    import _sim
    import vfs

    from boards import erasing, flash
    from boards.sim import nvs as chip
    from system import nvs, pin

    class Stop(Exception):
        pass

    class Stand:
        """In place of the watchdog, the processor and both partitions."""

        left = unfed = 0

        def feed(*_):
            Stand.unfed = 0

        start = feed

        def reset():
            raise Stop("restart")

        def step(half):
            Stand.left -= 1
            Stand.unfed += 1
            assert Stand.unfed < 20  # At worst, an erase takes half a second.
            if Stand.left == -1:
                half()
                raise Stop("cut")

        def ioctl(request, block):
            if request == 6:
                Stand.step(lambda: tear(block))
            return disk.ioctl(request, block)

        def writeblocks(block, data, offset):
            Stand.step(lambda: disk.writeblocks(block, data[:8], offset))
            disk.writeblocks(block, data, offset)

    def tear(number):
        disk.readblocks(number, block)
        disk.writeblocks(number, b"\xff" * 2048 + block[2048:])

    def erase_nvs_block(self, request, number):
        Stand.step(lambda: None)
        return erase_nvs(self, request, number)

    def boot(cut):
        Stand.left, Stand.unfed, chip.NvsPartition.was_erased = cut, 0, False
        try:
            flash.finish_reset(Stand)
        except Stop as stop:
            return stop.value

    vfs.umount("/flash")
    disk = _sim.Disk(_sim.option("flash"), flash.BLOCK_BYTES, flash.BLOCKS)
    Stand.readblocks, block = disk.readblocks, bytearray(flash.BLOCK_BYTES)
    erasing._watchdog = erasing.machine = Stand
    erase_nvs, chip.NvsPartition.ioctl = chip.NvsPartition.ioctl, erase_nvs_block
    marked, blank = b"zq" * 2048, b"\xff" * flash.BLOCK_BYTES
    outcomes = []
    for cut in cuts:
        for number in range(flash.BLOCKS):
            disk.writeblocks(number, marked)
        pin.store("739182")
        nvs.write(flash.RESET_ORDER, flash.FLASH_ONLY)
        # It lies in NVS's first block, and this in its last, so that a cut can part them.
        chip._write_image(chip._read_image()[:-2] + b"zq")
        first = boot(cut)
        while boot(-1):
            pass
        is_clean = b"zq" not in chip._read_image() and not pin.is_set()
        for number in range(flash.BLOCKS):
            disk.readblocks(number, block)
            is_clean = is_clean and block == blank
        outcomes.append(first if is_clean else "left something")
    return outcomes


@pytest.mark.parametrize("is_whole", [False, True][: 1 + bool(os.environ.get("TORTURE"))])
def test_it_completes_after_a_power_cut_at_any_step(micropython, is_whole):
    steps = BLOCKS + 1 + 6 + 1  # The files' blocks, the mark, NVS's blocks, and the mark's.
    cuts = list(range(steps)) if is_whole else [0, 1, 2, 500, *range(BLOCKS - 1, steps)]
    assert micropython(cut_everywhere, [*cuts, steps]) == ["cut"] * len(cuts) + ["restart"]
