"""The flash is erased ahead of the writes that need it."""

from pathlib import Path

from tests.torture.power import is_erase, writes_in

RECORDS = 10


def add_records(count):
    import _flash

    from system import journal

    with open("/flash/open", "wb") as unfinished:  # Its blocks are in no folder yet.
        unfinished.write(b"u" * 9000)
        while _flash.erase_ahead(992):
            pass
    for number in range(count):
        journal.append("/flash/log", str(number) * 3000)
    with open("/flash/open", "rb") as file:
        is_whole = file.read() == b"u" * 9000
    return is_whole, [len(line) for line in journal.forward("/flash/log") if line]


def test_only_free_blocks_are_erased_ahead_and_none_again(micropython):
    trace = Path(f"{micropython.flash}.trace")
    micropython(add_records, 0)
    trace.write_bytes(b"")
    assert micropython(add_records, RECORDS) == [True, [3000] * RECORDS]
    writes = writes_in(trace)
    first = next(n for n, write in enumerate(writes) if write.data.startswith(b"000"))
    assert {write.offset // 4096 for write in writes[first:] if is_erase(write)} <= {0, 1}


def test_the_device_keeps_a_stock_of_blank_blocks(device):
    trace = Path(f"{device.simulator.state.flash}.trace")
    device.power_off()
    trace.write_bytes(b"")
    device.power_on()
    device.wait_for(lambda: sum(map(is_erase, writes_in(trace))) >= 32)
    before = len(writes_in(trace))
    device.request("fs_write", path="/flash/long.txt", text="x" * 12_000)
    writes = writes_in(trace)[before:]
    used = {write.offset // 4096 for write in writes if b"xxxx" in write.data}
    assert len(used) == 3
    assert not used & {write.offset // 4096 for write in writes if is_erase(write)}
